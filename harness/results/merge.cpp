#include "harness/results/merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/results/provenance.hpp"
#include "harness/results/row.hpp"

namespace pqbench {
namespace {

/// 0 for a document that is no shard.
size_t shard_count(const Json& document) { return shard_of(document).value_or(Shard{0, 0}).count; }

std::vector<std::string> find_conflicts(const std::vector<Part>& parts) {
  const Part& first = parts.front();
  const auto split_name = [](const Part& part) {
    const size_t count = shard_count(part.document);
    return count == 0 ? "no shard" : fmt::format("one of {} shards", count);
  };
  std::vector<std::string> conflicts;
  for (const Part& part : parts) {
    std::vector<std::string> findings = origin_differences(part.document, first.document);
    if (shard_count(part.document) != shard_count(first.document)) {
      findings.push_back(
          fmt::format("another split ({}, not {})", split_name(part), split_name(first)));
    } else if (shard_of(part.document)) {
      std::ranges::move(sweep_differences(part.document, first.document),
                        std::back_inserter(findings));
    }
    for (const std::string& finding : findings) {
      conflicts.push_back(fmt::format("beside {}, {} has {}", first.name, part.name, finding));
    }
  }
  return conflicts;
}

/// "1, 4-9".
std::string as_ranges(const std::vector<size_t>& ascending) {
  std::vector<std::string> ranges;
  for (size_t first = 0, last = 0; first < ascending.size(); first = ++last) {
    while (last + 1 < ascending.size() && ascending[last + 1] == ascending[last] + 1) {
      ++last;
    }
    ranges.push_back(last == first ? fmt::format("{}", ascending[first])
                                   : fmt::format("{}-{}", ascending[first], ascending[last]));
  }
  return fmt::format("{}", fmt::join(ranges, ", "));
}

std::vector<std::string> find_gaps(const std::vector<Part>& parts) {
  std::vector<std::string> gaps;
  const size_t count = shard_count(parts.front().document);
  std::vector<bool> is_given(count);
  for (const auto& [name, document] : parts) {
    const size_t rows = document["results"].size();
    if (const std::optional<Shard> shard = shard_of(document)) {
      is_given[shard->index] = true;
      const size_t expected = shard->size(document["run"]["plan"]["configurations"]);
      if (rows < expected) {
        gaps.push_back(fmt::format("{} is unfinished: shard {}/{} has {} of its {} rows", name,
                                   shard->index, count, rows, expected));
      }
    } else if (document["run"]["completed"] == false) {
      gaps.push_back(fmt::format("{} is unfinished, after {} rows", name, rows));
    }
  }
  std::vector<size_t> missing;
  for (size_t index = 0; index < count; ++index) {
    if (!is_given[index]) {
      missing.push_back(index);
    }
  }
  if (!missing.empty()) {
    gaps.push_back(fmt::format("missing shard{} {} (of {}, counted from 0)",
                               missing.size() == 1 ? "" : "s", as_ranges(missing), count));
  }
  return gaps;
}

/// Moves the rows out of the parts, and adds a flaw for each part that repeats some.
Json take_rows(std::vector<Part>& parts, std::vector<std::string>& flaws) {
  std::map<std::string, const Part*> holders;
  std::multimap<size_t, Json> ordered;
  for (Part& part : parts) {
    const std::optional<Shard> shard = shard_of(part.document);
    size_t round = 0;
    size_t repeats = 0;
    std::string first_repeat;
    for (Json& row : part.document["results"]) {
      const size_t position = shard ? shard->position(round++) : ordered.size();
      const auto [holder, is_new] = holders.emplace(row_identity(row), &part);
      if (is_new) {
        ordered.emplace(position, std::move(row));
      } else if (++repeats == 1) {
        first_repeat = fmt::format("{} has {}", holder->second->name, holder->first);
      }
    }
    if (repeats > 0) {
      flaws.push_back(fmt::format("{} has {} repeated row{}: {} too", part.name, repeats,
                                  repeats == 1 ? "" : "s", first_repeat));
    }
  }
  Json rows = Json::array();
  for (auto& [position, row] : ordered) {
    rows.push_back(std::move(row));
  }
  return rows;
}

Json merged_run(const std::vector<Part>& parts, const std::vector<std::string>& argv) {
  const Json& first = parts.front().document;
  Json runs = Json::array();
  std::string start_time = first["run"]["start_time"];
  for (const Part& part : parts) {
    runs.push_back(part.document["run"]);
    runs.back().erase("parts");  // Or merging merged files would nest without end.
    start_time = std::min<std::string>(start_time, runs.back()["start_time"]);
  }
  Json run{{"argv", argv},
           {"start_time", start_time},
           {"seed", first["run"]["seed"]},
           {"completed", false}};
  if (shard_of(first)) {
    // With these, --resume can finish a merge that has gaps.
    run["settings"] = first["run"].value("settings", Json());
    run["plan"] = first["run"]["plan"];
  }
  run["parts"] = std::move(runs);
  return run;
}

}  // namespace

Merged merge_parts(std::vector<Part> parts, const std::vector<std::string>& argv) {
  Merged merged{.document = nullptr, .conflicts = find_conflicts(parts), .flaws = {}};
  const size_t count = shard_count(parts.front().document);
  if (std::ranges::any_of(parts,
                          [&](const Part& part) { return shard_count(part.document) != count; })) {
    return merged;
  }
  merged.flaws = find_gaps(parts);
  Json run = merged_run(parts, argv);
  run["completed"] = merged.flaws.empty();
  Json rows = take_rows(parts, merged.flaws);
  if (merged.conflicts.empty()) {
    merged.document = std::move(parts.front().document);
    merged.document["run"] = std::move(run);
    merged.document["results"] = std::move(rows);
  }
  return merged;
}

}  // namespace pqbench
