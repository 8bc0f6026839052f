#include "base/durable_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <utility>

namespace pqbench {
namespace {

namespace fs = std::filesystem;

constexpr mode_t file_mode = 0666;

template <class Result>
Result checked(Result result) {
  if (result < 0) {
    throw std::system_error(errno, std::generic_category());
  }
  return result;
}

/// So that a new name outlasts a power cut. Some file systems cannot, which is no reason to stop.
void sync_folder_of(const fs::path& path) {
  const int folder = open(fs::absolute(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  fsync(folder);
  close(folder);
}

}  // namespace

DurableFile::DurableFile(int descriptor) : descriptor_(checked(descriptor)) {}

DurableFile::DurableFile(const fs::path& path, Open how)
    : DurableFile(
          open(path.c_str(),
               O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | (how == Open::only_if_new ? O_EXCL : 0),
               file_mode)) {
  // Unlike flock's, this lock does not pass to a worker, which may outlive a killed sweep by
  // seconds. Where a file system has no locks, the sweep goes on without.
  if (lockf(descriptor_, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES)) {
    throw std::system_error(std::make_error_code(std::errc::device_or_resource_busy));
  }
}

DurableFile::DurableFile(DurableFile&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)) {}

DurableFile::~DurableFile() { close(descriptor_); }

DurableFile DurableFile::replace(const fs::path& path, std::string_view text) {
  const fs::path partial = fs::path(path) += ".partial";
  DurableFile file(partial, Open::or_create);
  try {
    checked(ftruncate(file.descriptor_, 0));
    file.append(text);
    checked(rename(partial.c_str(), path.c_str()));
  } catch (const std::system_error&) {
    unlink(partial.c_str());
    throw;
  }
  sync_folder_of(path);
  return file;
}

size_t DurableFile::size() const {
  struct stat status{};
  checked(fstat(descriptor_, &status));
  return status.st_size;
}

std::string DurableFile::read() const {
  std::string text(size(), '\0');
  for (size_t done = 0; done < text.size();) {
    const size_t bytes = checked(pread(descriptor_, &text[done], text.size() - done, done));
    done += bytes;
    text.resize(bytes == 0 ? done : text.size());
  }
  return text;
}

void DurableFile::append(std::string_view text) const {
  const size_t before = size();
  try {
    while (!text.empty()) {
      text.remove_prefix(checked(write(descriptor_, text.data(), text.size())));
    }
    checked(fdatasync(descriptor_));
  } catch (const std::system_error&) {
    std::ignore = ftruncate(descriptor_, before);
    throw;
  }
}

}  // namespace pqbench
