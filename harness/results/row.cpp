#include "harness/results/row.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "harness/measure/bench.hpp"
#include "harness/plugins/unchecked_keys.hpp"
#include "harness/results/rounds.hpp"
#include "schemes/signature_fields.hpp"

namespace pqbench {
namespace {

Json only_if(bool applies, const Json& value) { return applies ? value : Json(); }

void add_shape(Json& object, const std::optional<Shape>& shape) {
  object["grid"] = shape ? Json(shape->grid) : Json();
  object["block"] = shape ? Json(shape->block) : Json();
}

Json stage_fields(const StageMeasurement& stage) {
  Json fields{{"name", stage.name},
              {"kind", kind_name(stage.kind)},
              {"unit", or_null(unit_name(stage.unit))}};
  add_shape(fields, stage.shape);
  fields["registers"] = or_null(stage.registers);
  fields["shared_bytes"] = or_null(stage.shared_bytes);
  fields["median_ns"] = stage.median_ns ? Json(whole_ns(*stage.median_ns)) : Json();
  return fields;
}

void add_counts(Json& row, const std::optional<Counts>& counts) {
  const auto add = [&](const char* name, double Counts::* count) {
    row[name] = counts ? Json(*counts.*count) : Json();
  };
  add("modular_multiplications", &Counts::modular_multiplications);
  add("modular_additions", &Counts::modular_additions);
  add("matrix_multiplications", &Counts::matrix_multiplications);
  add("mma_calls", &Counts::mma_calls);
}

/// Only encapsulation may or may not check its key.
Json key_check(const Implementation& implementation) {
  if (implementation.origin.skips_key_check) {
    return false;
  }
  return only_if(checks_key(*implementation.workload), true);
}

Json coins_bytes(const Spec& spec) {
  for (const Buffer& input : spec.inputs) {
    if (input.name == field::keygen_coins || input.name == field::encaps_coins ||
        input.name == field::sign_coins) {
      return input.bytes;
    }
  }
  return {};
}

const char* schedule_source(const Configuration& configuration, const Settings& settings) {
  if (configuration.tuned) {
    return "tuned";
  }
  return configuration.has_overrides(settings) ? "flags" : "rules";
}

/// Names every axis that applies, and every setting that is not at its default.
std::string command(const Configuration& configuration, const Settings& settings) {
  const Implementation& implementation = *configuration.implementation;
  std::string text =
      fmt::format("pqbench sweep --backend {}", backend_name(implementation.backend));
  const auto add_if = [&](bool wanted, std::string_view flag, const auto& value) {
    text += wanted ? fmt::format(" --{} {}", flag, value) : "";
  };
  const Origin& origin = implementation.origin;
  add_if(origin.is_plugin(), "plugin", shell_quoted(origin.library));
  add_if(origin.is_plugin(), implementation_axis.name, origin.name);
  for (const NameAxis& axis : name_axes) {
    const AxisValue value = axis.value(implementation);
    add_if(value.has_value(), axis.name, value.value_or(""));
  }
  add_if(implementation.message_bytes.has_value(), message_axis.name,
         implementation.message_bytes.value_or(0));
  add_if(true, "batch", configuration.batch);
  add_if(!configuration.grid.is_auto(), "grid", configuration.grid.text());
  add_if(!configuration.block.is_auto(), "block", configuration.block.text());
  for (const auto& [name, value] : configuration.parameters) {
    add_if(true, parameter_axis.name, fmt::format("{}={}", name, value));
  }

  Settings own = settings;
  own.backend.reset();  // The row's may be another than the run's.
  own.generation = implementation.backend == Backend::emulator ? settings.generation : nullptr;
  own.pool = settings.pool ? std::optional(pool_size(configuration, settings)) : std::nullopt;
  return text + setting_flags(own);
}

}  // namespace

const char* status_name(Status status) {
  constexpr std::array names{"ok", "incorrect", "unsupported", "failed"};
  return names.at(static_cast<size_t>(status));
}

Json implementation_fields(const Implementation& implementation) {
  Json fields;
  for (const NameAxis& axis : name_axes) {
    fields[axis.name] = or_null(axis.value(implementation));
  }
  fields["backend"] = backend_name(implementation.backend);
  fields["implementation"] = implementation.origin.name;
  return fields;
}

Json configuration_fields(const Configuration& configuration) {
  const bool launches = configuration.implementation->takes_shape();
  Json fields = implementation_fields(*configuration.implementation);
  fields[message_bytes_field] = or_null(configuration.implementation->message_bytes);
  fields["batch"] = configuration.batch;
  fields["grid_requested"] = only_if(launches, configuration.grid.text());
  fields["block_requested"] = only_if(launches, configuration.block.text());
  fields[parameter_axis.name] =
      only_if(!configuration.parameters.empty(), launch_text(configuration.parameters));
  return fields;
}

std::string row_identity(const Json& row) {
  std::string identity;
  for (const std::string& field : identity_fields()) {
    const Json value = row.value(field, Json());
    if (!value.is_null()) {
      identity += fmt::format("{}{}={}", identity.empty() ? "" : " ", field,
                              value.is_string() ? value.get<std::string>() : value.dump());
    }
  }
  return identity;
}

const std::vector<std::string>& identity_fields() {
  static const std::vector<std::string> fields = [] {
    std::vector<std::string> names = axis_names();
    std::ranges::replace(names, "grid", "grid_requested");
    std::ranges::replace(names, "block", "block_requested");
    std::ranges::replace(names, std::string(message_axis.name), message_bytes_field);
    names.emplace_back("backend");
    return names;
  }();
  return fields;
}

Json make_row(const Configuration& configuration, const Settings& settings,
              const Measurement& measurement) {
  const Implementation& implementation = *configuration.implementation;
  const Workload& workload = *implementation.workload;
  Json row = configuration_fields(configuration);
  add_shape(row, measurement.shape);

  row["status"] = status_name(measurement.status);
  row["reason"] = or_null(measurement.reason);
  row["kat"] = only_if(measurement.kat_passed.has_value(),
                       measurement.kat_passed == true ? "passed" : "failed");
  row["key_check"] = key_check(implementation);
  row["items_verified"] = only_if(measurement.status == Status::ok, configuration.batch);
  row["pool"] = pool_size(configuration, settings);
  row["warm"] = only_if(implementation.backend == Backend::cuda, settings.warm);
  add_empty_times(row, settings);
  row["host_ns"] = measurement.host_ns ? Json(whole_ns(*measurement.host_ns)) : Json();
  row["held"] = only_if(measurement.status == Status::ok, or_null(measurement.is_held));

  const std::optional<Schedule>& schedule = measurement.schedule;
  const std::optional<Path> path = schedule ? path_of(*schedule) : std::nullopt;
  row["path"] = path ? Json(path_name(*path)) : Json();
  row["slices"] = schedule ? Json(schedule->slices) : Json();
  row["schedule"] = or_null(measurement.schedule_text());
  row["schedule_source"] =
      only_if(!row["schedule"].is_null(), schedule_source(configuration, settings));
  row["gpu_uuid"] = or_null(measurement.gpu_uuid);
  row["device_bytes"] = or_null(measurement.device_bytes);
  row["cpu_threads"] =
      only_if(implementation.backend == Backend::cpu && !implementation.origin.owns_threads,
              std::min<size_t>(cpu_threads(), configuration.batch));
  row["keccak_permutations"] = or_null(workload.oracle.cost.keccak_permutations);
  row["multiply_adds"] = or_null(workload.oracle.cost.multiply_adds);
  row["mean_attempts"] = or_null(workload.oracle.cost.mean_attempts);
  row["bytes_moved"] = implementation.bytes_moved();
  row["coins_bytes"] = coins_bytes(workload.spec);
  add_counts(row, measurement.counts);
  row["throttled"] = or_null(measurement.throttled);
  row["sm_clock_mhz"] = or_null(measurement.sm_clock_mhz);
  row["joules_per_op"] = or_null(measurement.joules_per_op);
  const std::optional<Limit> limit =
      measurement.limit && !measurement.limit->is_loose ? measurement.limit : std::nullopt;
  row["limit_ops_per_s"] = limit ? Json(std::round(limit->ops_per_s)) : Json();
  row["bound"] = limit ? Json(limit->bound) : Json();

  Json stages;
  for (const StageMeasurement& stage : measurement.stages) {
    stages.push_back(stage_fields(stage));
  }
  row["stages"] = stages;
  row["command"] = command(configuration, settings);
  return row;
}

}  // namespace pqbench
