// Writing a sweep's results so that nothing finished is lost. Failures are UsageErrors.
#pragma once

#include <filesystem>
#include <optional>

#include "base/durable_file.hpp"
#include "harness/results/document.hpp"

namespace pqbench {

enum class IfExists : uint8_t { refuse, overwrite, resume };

/// pqbench-<time>.json in the current folder, under a name that nothing has yet.
std::filesystem::path default_result_path(const std::optional<Shard>& shard);

/// Writes a finished file in one step.
void write_whole_file(const std::filesystem::path& path, IfExists if_exists, std::string_view text);

/// Throws now what that would throw for the name or the folder.
void check_writable(const std::filesystem::path& path, IfExists if_exists);

/// What --resume would go on from at this path, if anything. It changes and locks nothing.
std::optional<Json> read_earlier_run(const std::filesystem::path& path);

/// Rows go to FILE.journal as they finish, a line each. FILE appears whole at the end, or not at
/// all.
class ResultFile {
 public:
  /// Claims the path, so that a bad one is reported before anything is measured. To resume is to
  /// replace `document` with the one that is there, if there is one.
  ResultFile(const std::filesystem::path& path, IfExists if_exists, Json& document);

  void add_row(const Json& row) const;
  void finish(const Json& document) const;

 private:
  [[nodiscard]] std::optional<Json> read_earlier() const;

  std::filesystem::path path_;
  std::filesystem::path journal_path_;
  DurableFile claim_;  ///< The journal as it was found, held for its lock.
  std::optional<DurableFile> journal_;
};

}  // namespace pqbench
