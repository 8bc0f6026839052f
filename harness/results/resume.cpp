#include "harness/results/resume.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/errors.hpp"
#include "harness/results/provenance.hpp"
#include "harness/results/row.hpp"

namespace pqbench {
namespace {

namespace fs = std::filesystem;

std::string part_name(const Json& document) {
  const std::optional<Shard> shard = shard_of(document);
  return shard ? fmt::format("{}/{}", shard->index, shard->count) : "the whole sweep";
}

bool is_unfinished_copy(const fs::path& path, const Json& document) {
  try {
    const Json earlier = read_document(path);
    return earlier["run"]["completed"] == false && part_name(earlier) == part_name(document) &&
           earlier["run"].value("plan", Json()) == document["run"]["plan"];
  } catch (const UsageError&) {
    return false;
  }
}

}  // namespace

void check_resumable(const std::string& name, const Json& earlier, const Json& document) {
  std::vector<std::string> findings = origin_differences(earlier, document);
  std::ranges::move(sweep_differences(earlier, document), std::back_inserter(findings));
  if (part_name(earlier) != part_name(document)) {
    findings.push_back(
        fmt::format("another shard ({}, not {})", part_name(earlier), part_name(document)));
  }
  if (!findings.empty()) {
    throw UsageError(
        fmt::format("cannot resume {}: it has {}", name, fmt::join(findings, ", and ")));
  }
}

fs::path find_unfinished_result(const Json& document) {
  std::set<fs::path, std::greater<>> newest_first;
  for (const fs::directory_entry& entry : fs::directory_iterator(".")) {
    const std::string name = entry.path().filename();
    if (name.starts_with("pqbench-") &&
        (name.ends_with(".json") || name.ends_with(journal_suffix))) {
      newest_first.insert(name);
    }
  }
  for (const fs::path& path : newest_first) {
    if (is_unfinished_copy(path, document)) {
      return path.extension() == journal_suffix ? path.stem() : path;
    }
  }
  throw UsageError(
      "no pqbench-*.json in this folder is an unfinished run of this sweep; -o names the file to "
      "resume");
}

std::vector<Configuration> without_rows(std::vector<Configuration> configurations,
                                        const Json& rows) {
  std::set<std::string> done;
  std::ranges::transform(rows, std::inserter(done, done.end()), row_identity);
  std::erase_if(configurations, [&](const Configuration& configuration) {
    return done.contains(row_identity(configuration_fields(configuration)));
  });
  return configurations;
}

void sort_rows(Json& rows, const std::vector<Configuration>& configurations) {
  std::map<std::string, size_t> positions;
  for (const Configuration& configuration : configurations) {
    positions.emplace(row_identity(configuration_fields(configuration)), positions.size());
  }
  std::multimap<size_t, Json> ordered;
  for (Json& row : rows) {
    const size_t position = positions[row_identity(row)];
    ordered.emplace(position, std::move(row));
  }
  rows.clear();
  for (auto& [position, row] : ordered) {
    rows.push_back(std::move(row));
  }
}

}  // namespace pqbench
