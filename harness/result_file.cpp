#include "harness/result_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <ctime>

#include "harness/machine.hpp"
#include "harness/worker.hpp"
#include "kernels/hw/errors.hpp"

namespace pqbench {
namespace {

namespace fs = std::filesystem;

constexpr mode_t file_mode = 0666;

std::string utc_now(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, gmtime_r(&now, &parts))};
}

fs::path with_suffix(fs::path path, const char* suffix) { return path += suffix; }

std::string cannot_write(const fs::path& path) {
  return fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(errno));
}

bool write_all(int file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(file, text.data(), text.size());
    if (written < 0) {
      return false;
    }
    text.remove_prefix(written);
  }
  return true;
}

}  // namespace

Json start_document(const std::vector<std::string>& argv, uint64_t seed, const Json& device) {
  return {{"schema_version", schema_version},
          {"run",
           {{"argv", argv},
            {"start_time", utc_now("%Y-%m-%dT%H:%M:%SZ")},
            {"seed", seed},
            {"completed", false}}},
          {"build", build_fields()},
          {"device", device},
          {"results", Json::array()}};
}

std::string document_text(const Json& document) {
  std::string text = "{\n";
  for (const auto& [key, value] : document.items()) {
    if (key != "results") {
      text += fmt::format("  \"{}\": {},\n", key, to_line(value));
    }
  }
  text += "  \"results\": [";
  const char* separator = "\n    ";
  for (const Json& row : document.at("results")) {
    text += std::exchange(separator, ",\n    ") + to_line(row);
  }
  return text + "\n  ]\n}\n";
}

fs::path default_result_path() {
  const std::string stem = "pqbench-" + utc_now("%Y%m%dT%H%M%SZ");
  fs::path path = stem + ".json";
  std::error_code ignored;
  for (int copy = 2;
       fs::exists(path, ignored) || fs::exists(with_suffix(path, ".journal"), ignored); ++copy) {
    path = fmt::format("{}-{}.json", stem, copy);
  }
  return path;
}

ResultFile::ResultFile(const fs::path& path, bool overwrite, const Json& document) : path_(path) {
  std::error_code ignored;
  if (fs::exists(path, ignored)) {
    if (!fs::is_regular_file(path, ignored)) {
      throw UsageError(
          fmt::format("{} is not a regular file; `-o -` writes to standard output", path.string()));
    }
    if (!overwrite) {
      throw UsageError(fmt::format("{} exists; --force overwrites it", path.string()));
    }
    path_ = fs::canonical(path);  // The rename must replace a link's target, not the link.
  } else if (!path.has_filename()) {
    throw UsageError(fmt::format("'{}' is not a file's name", path.string()));
  }

  journal_path_ = with_suffix(path_, ".journal");
  journal_ = open(journal_path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (overwrite ? 0 : O_EXCL),
                  file_mode);
  if (journal_ < 0) {
    throw UsageError(
        errno != EEXIST ? cannot_write(path)
                        : fmt::format("{} holds the rows of a sweep that is running or was killed; "
                                      "move it away, or --force overwrites it",
                                      journal_path_.string()));
  }
  if (flock(journal_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(journal_);
    throw UsageError(fmt::format("another sweep is writing {}", path.string()));
  }
  if (ftruncate(journal_, 0) != 0 || !write_all(journal_, to_line(document) + "\n")) {
    const std::string message = cannot_write(path);
    close(journal_);
    fs::remove(journal_path_, ignored);
    throw UsageError(message);
  }
}

ResultFile::~ResultFile() { close(journal_); }

void ResultFile::add_row(const Json& row) const {
  if (!write_all(journal_, to_line(row) + "\n")) {
    throw UsageError(cannot_write(journal_path_) + "; it keeps the rows before this one");
  }
}

void ResultFile::finish(const Json& document) const {
  const fs::path partial = with_suffix(journal_path_, ".partial");
  const int file = open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, file_mode);
  const bool written = file >= 0 && write_all(file, document_text(document)) && fsync(file) == 0 &&
                       rename(partial.c_str(), path_.c_str()) == 0;
  const std::string message = cannot_write(path_);
  close(file);
  std::error_code ignored;
  fs::remove(written ? journal_path_ : partial, ignored);
  if (!written) {
    throw UsageError(fmt::format("{}; the rows are in {}", message, journal_path_.string()));
  }
}

}  // namespace pqbench
