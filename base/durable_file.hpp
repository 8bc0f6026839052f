// A file whose writes are on the disk when they return. Failures are std::system_errors.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace pqbench {

class DurableFile {
 public:
  enum class Open : uint8_t { only_if_new, or_create };

  /// Opens and locks it. If another process has it, the error is `device_or_resource_busy`.
  DurableFile(const std::filesystem::path& path, Open how);
  DurableFile(DurableFile&& other) noexcept;
  DurableFile& operator=(DurableFile&&) = delete;
  ~DurableFile();

  /// Puts a file with this text at `path` in one step, or leaves what was there.
  static DurableFile replace(const std::filesystem::path& path, std::string_view text);

  [[nodiscard]] size_t size() const;

  /// Opening the file again to read it would release the lock.
  [[nodiscard]] std::string read() const;

  /// All of the text, or none.
  void append(std::string_view text) const;

 private:
  explicit DurableFile(int descriptor);

  int descriptor_;
};

}  // namespace pqbench
