#include "harness/results/provenance.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/worker/worker.hpp"

namespace pqbench {
namespace {

Json member_or_null(const Json& object, const std::string& key) {
  return object.contains(key) ? object[key] : Json();
}

/// Not its memory or its measured peaks, which vary between two of a kind.
Json gpu_model(const Json& document) {
  Json model;
  for (const char* key : {"name", "compute_capability", "sm_count", "sm_clock_mhz",
                          "memory_clock_mhz", "l2_bytes", "driver"}) {
    model[key] = member_or_null(document["device"], key);
  }
  return model;
}

/// Adds a finding for the first key, of either object, on which they differ.
void compare(std::vector<std::string>& findings, const char* what, const Json& theirs,
             const Json& ours) {
  for (const Json* object : {&ours, &theirs}) {
    for (const auto& member : object->items()) {
      const std::string& key = member.key();
      if (member_or_null(theirs, key) != member_or_null(ours, key)) {
        findings.push_back(fmt::format("{} ({}: {:.300}, not {:.300})", what, key,
                                       to_line(member_or_null(theirs, key)),
                                       to_line(member_or_null(ours, key))));
        return;
      }
    }
  }
}

}  // namespace

std::vector<std::string> origin_differences(const Json& theirs, const Json& ours) {
  std::vector<std::string> findings;
  compare(findings, "another GPU", gpu_model(theirs), gpu_model(ours));
  compare(findings, "another build", theirs["build"], ours["build"]);
  if (theirs["run"]["seed"] != ours["run"]["seed"]) {
    findings.push_back(fmt::format("another seed ({}, not {})", to_line(theirs["run"]["seed"]),
                                   to_line(ours["run"]["seed"])));
  }
  return findings;
}

std::vector<std::string> sweep_differences(const Json& theirs, const Json& ours) {
  std::vector<std::string> findings;
  compare(findings, "another selection", member_or_null(theirs["run"], "plan"),
          member_or_null(ours["run"], "plan"));
  compare(findings, "other settings", member_or_null(theirs["run"], "settings"),
          member_or_null(ours["run"], "settings"));
  return findings;
}

}  // namespace pqbench
