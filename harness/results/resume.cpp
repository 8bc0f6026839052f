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

bool is_unfinished_copy(const Json& earlier, const Json& document) {
  return earlier["run"]["completed"] == false && part_name(earlier) == part_name(document) &&
         earlier["run"].value("plan", Json()) == document["run"]["plan"];
}

std::vector<std::string> run_differences(const Json& earlier, const Json& document) {
  std::vector<std::string> findings = origin_differences(earlier, document);
  std::ranges::move(sweep_differences(earlier, document), std::back_inserter(findings));
  if (part_name(earlier) != part_name(document)) {
    findings.push_back(
        fmt::format("another shard ({}, not {})", part_name(earlier), part_name(document)));
  }
  return findings;
}

/// Whether the selections may differ only in batches that follow from the number of cores.
bool may_differ_by_cores(const Json& earlier, const std::vector<Configuration>& configurations) {
  const auto unsized = [](Json row) {
    row["batch"] = nullptr;
    return row_identity(row);
  };
  std::set<std::string> exact;
  std::set<std::string> any_batch;
  for (const Configuration& configuration : configurations) {
    const Json fields = configuration_fields(configuration);
    exact.insert(row_identity(fields));
    if (configuration.is_sized_by_cores()) {
      any_batch.insert(unsized(fields));
    }
  }
  const Json plan = earlier["run"].value("plan", Json());
  return !any_batch.empty() && plan.contains("configurations") &&
         plan["configurations"] == configurations.size() &&
         std::ranges::all_of(earlier["results"], [&](const Json& row) {
           return exact.contains(row_identity(row)) || any_batch.contains(unsized(row));
         });
}

}  // namespace

void check_resumable(const std::string& name, const Json& earlier, const Json& document) {
  if (const auto findings = run_differences(earlier, document); !findings.empty()) {
    throw UsageError(
        fmt::format("cannot resume {}: it has {}", name, fmt::join(findings, ", and ")));
  }
}

void check_resumable_elsewhere(const std::string& name, const Json& earlier,
                               const Settings& settings,
                               const std::vector<Configuration>& configurations,
                               const std::optional<Shard>& shard) {
  Json document = start_document({}, settings, configurations, shard, earlier["device"]);
  if (may_differ_by_cores(earlier, configurations)) {
    document["run"]["plan"] = earlier["run"]["plan"];
  }
  check_resumable(name, earlier, document);
}

Backend default_backend_of(const Json& document) {
  return document["device"].value("sm_count", Json()).is_null() ? Backend::cpu : Backend::cuda;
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
  std::optional<fs::path> nearest;
  std::string damage;
  for (const fs::path& path : newest_first) {
    try {
      const Json earlier = read_document(path);
      if (is_unfinished_copy(earlier, document)) {
        fs::path result = path.extension() == journal_suffix ? path.stem() : path;
        if (run_differences(earlier, document).empty()) {
          return result;
        }
        nearest = nearest.value_or(result);
      }
    } catch (const UsageError& error) {
      damage = damage.empty() ? fmt::format(" (one is unreadable: {})", error.what()) : damage;
    }
  }
  if (nearest) {
    return *nearest;  // Resuming it fails, and names the difference.
  }
  throw UsageError(fmt::format(
      "no pqbench-*.json in this folder is an unfinished run of this sweep{}; -o names the file to "
      "resume",
      damage));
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
