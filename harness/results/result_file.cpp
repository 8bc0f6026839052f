#include "harness/results/result_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/errors.hpp"
#include "harness/results/resume.hpp"
#include "harness/worker/worker.hpp"

namespace pqbench {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

fs::path journal_of(fs::path path) { return path += journal_suffix; }

std::string cannot_write(const fs::path& path, const std::system_error& error) {
  return fmt::format("cannot write {}: {}", path.string(), error.code().message());
}

/// The file to replace: for a link, its target.
fs::path checked_target(const fs::path& path, IfExists if_exists) {
  if (!is_there(path)) {
    if (!path.has_filename()) {
      throw UsageError(fmt::format("'{}' is not a file's name", path.string()));
    }
    return path;
  }
  if (!fs::is_regular_file(path)) {
    throw UsageError(
        fmt::format("{} is not a regular file; `-o -` writes to standard output", path.string()));
  }
  if (if_exists == IfExists::refuse) {
    throw UsageError(fmt::format("{} exists; --force overwrites it", path.string()));
  }
  return fs::is_symlink(path) ? fs::canonical(path) : path;
}

DurableFile claim_journal(const fs::path& path, IfExists if_exists) {
  using Open = DurableFile::Open;
  try {
    return {journal_of(path), if_exists == IfExists::refuse ? Open::only_if_new : Open::or_create};
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::file_exists) {
      throw UsageError(fmt::format(
          "{} holds the rows of a sweep that is running or was killed; --resume finishes it, and "
          "--force overwrites it",
          journal_of(path).string()));
    }
    if (error.code() == std::errc::device_or_resource_busy) {
      throw UsageError(fmt::format("another sweep is writing {}", path.string()));
    }
    throw UsageError(cannot_write(path, error));
  }
}

}  // namespace

fs::path default_result_path(const std::optional<Shard>& shard) {
  const std::string stem = "pqbench-" + utc_now("%Y%m%dT%H%M%SZ") +
                           (shard ? fmt::format("-shard-{}", shard->index) : "");
  fs::path path = stem + ".json";
  for (int copy = 2; is_there(path) || is_there(journal_of(path)); ++copy) {
    path = fmt::format("{}-{}.json", stem, copy);
  }
  return path;
}

void check_writable(const fs::path& path, IfExists if_exists) {
  const fs::path folder = fs::absolute(checked_target(path, if_exists)).parent_path();
  if (access((folder / ".").c_str(), W_OK) != 0) {
    throw UsageError(cannot_write(path, {errno, std::generic_category()}));
  }
}

void write_whole_file(const fs::path& path, IfExists if_exists, std::string_view text) {
  try {
    DurableFile::replace(checked_target(path, if_exists), text);
  } catch (const std::system_error& error) {
    throw UsageError(cannot_write(path, error));
  }
}

std::optional<Json> read_earlier_run(const fs::path& path) {
  const fs::path target = checked_target(path, IfExists::resume);
  if (std::error_code ignored; fs::is_regular_file(journal_of(target), ignored)) {
    if (std::optional<Json> journal = read_journal(journal_of(target))) {
      return journal;
    }
  }
  if (!is_there(target)) {
    return std::nullopt;
  }
  return parse_document(TextFile::read(target, max_document_bytes));
}

ResultFile::ResultFile(const fs::path& path, IfExists if_exists, Json& document)
    : path_(checked_target(path, if_exists)),
      journal_path_(journal_of(path_)),
      claim_(claim_journal(path_, if_exists)) {
  try {
    if (std::optional<Json> earlier =
            if_exists == IfExists::resume ? read_earlier() : std::nullopt) {
      check_resumable(path.string(), *earlier, document);
      document = std::move(*earlier);
      document["run"]["completed"] = false;
    }
    try {
      journal_.emplace(DurableFile::replace(journal_path_, journal_text(document)));
    } catch (const std::system_error& error) {
      throw UsageError(cannot_write(path, error));
    }
  } catch (const UsageError&) {
    if (std::error_code ignored; claim_.size() == 0) {
      fs::remove(journal_path_, ignored);
    }
    throw;
  }
}

/// A journal is newer than the file beside it, and starts with any rows resumed from that.
std::optional<Json> ResultFile::read_earlier() const {
  checked_document_size(journal_path_);
  if (std::optional<Json> journal = parse_journal(journal_path_.string(), claim_.read())) {
    return journal;
  }
  if (!is_there(path_)) {
    return std::nullopt;
  }
  return parse_document(TextFile::read(path_, max_document_bytes));
}

void ResultFile::add_row(const Json& row) const {
  try {
    journal_->append(to_line(row) + "\n");
  } catch (const std::system_error& error) {
    throw UsageError(cannot_write(journal_path_, error) +
                     "; it keeps the rows before this one, and --resume goes on from them");
  }
}

void ResultFile::finish(const Json& document) const {
  try {
    write_whole_file(path_, IfExists::overwrite, document_text(document));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}; the rows are in {}, and --resume tries again", error.what(),
                                 journal_path_.string()));
  }
  std::error_code ignored;
  fs::remove(journal_path_, ignored);
}

}  // namespace pqbench
