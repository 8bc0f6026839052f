// Writing a sweep's results so that nothing finished is lost.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "kat/text.hpp"

namespace pqbench {

inline constexpr int schema_version = 1;

/// A document with no rows yet, and `run.completed` false.
Json start_document(const std::vector<std::string>& argv, uint64_t seed, const Json& device);

/// Strict JSON, with a row to a line.
std::string document_text(const Json& document);

/// pqbench-<time>.json in the current folder, under a name that nothing has yet.
std::filesystem::path default_result_path();

/// Rows go to FILE.journal as they finish, a line each. FILE appears whole at the end, or not at
/// all. Failures are UsageErrors.
class ResultFile {
 public:
  /// Claims the path, so that a bad one is reported before anything is measured.
  ResultFile(const std::filesystem::path& path, bool overwrite, const Json& document);
  ResultFile(const ResultFile&) = delete;
  ResultFile& operator=(const ResultFile&) = delete;
  ~ResultFile();

  void add_row(const Json& row) const;
  void finish(const Json& document) const;

 private:
  std::filesystem::path path_;
  std::filesystem::path journal_path_;
  int journal_ = -1;
};

}  // namespace pqbench
