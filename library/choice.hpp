// Choosing what runs: the method, the plan and the schedule, as `pqbench sweep` would have them.
#pragma once

#include <span>
#include <string_view>

#include "library/device.hpp"
#include "runtime/catalogue.hpp"

namespace pqbench::library {

/// The schemes that have operations for a caller: the KEMs and the signatures.
const std::vector<const char*>& scheme_names();

/// Throws UsageError, with the names that there are.
const Spec& find_spec(std::string_view scheme, std::string_view op, bool has_one_key);

/// An entry of configs/tuned/. An axis that does not apply is empty.
struct TunedSchedule {
  std::string_view gpu;
  unsigned sm_count;
  std::string_view scheme;
  std::string_view op;
  std::array<std::string_view, variant_axes.size()> variant;
  std::string_view keys;
  std::string_view scope;
  size_t batch;
  std::string_view schedule;
};

/// CMake writes these out, so that the library needs no JSON reader.
std::span<const TunedSchedule> tuned_schedules();

struct Wanted {
  const Spec& spec;
  size_t batch;
  const char* method = nullptr;  ///< Null for the fastest that the device can run.
  bool has_copies = false;
};

/// The device's executor has prepared it.
struct Choice {
  std::string method;
  Plan plan;
  Schedule schedule;
};

/// Throws UsageError for an unknown method, or Unsupported.
Choice choose(const Wanted& wanted, Device& device);

}  // namespace pqbench::library
