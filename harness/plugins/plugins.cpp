#include "harness/plugins/plugins.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <fstream>
#include <sstream>

#include "base/errors.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "harness/plugins/installation.hpp"
#include "harness/plugins/library.hpp"
#include "harness/plugins/plugin_call.hpp"
#include "harness/plugins/unchecked_keys.hpp"
#include "harness/select/implementations.hpp"
#include "schemes/common/reference/symmetric.hpp"

namespace pqbench {
namespace {

namespace fs = std::filesystem;

std::vector<LoadedPlugin> loaded;
std::deque<Workload> unchecked_workloads;

/// As with presets, a name with a dot or a slash is always a path.
fs::path find_library(const std::string& name) {
  fs::path bundled = lib_folder() / "plugins" / (name + ".so");
  if (name.find_first_of("./") == std::string::npos && fs::exists(bundled)) {
    return bundled;
  }
  // Given a bare file name, dlopen would search the system's folders, and not this one.
  return fs::current_path() / name;
}

std::string file_digest(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return fmt::format("{:02x}", fmt::join(sha2_256({as_bytes(bytes.view())}), ""));
}

/// Names go into command lines and file names as they are.
std::string checked_name(const char* what, const char* text) {
  const std::string_view name = text != nullptr ? text : "";
  if (name.empty() || name.starts_with('-') ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string_view::npos) {
    throw UsageError(
        fmt::format("the {} '{:.60}' is not lower-case letters, digits and hyphens", what, name));
  }
  return std::string(name);
}

std::optional<std::string> optional_name(const char* what, const char* text) {
  return text != nullptr ? std::optional(checked_name(what, text)) : std::nullopt;
}

/// Keeps the workloads that `names_of` gives this name. An empty list stands for any name.
template <class Names>
void narrow(std::vector<const Workload*>& workloads, const char* what, const char* name,
            Names names_of) {
  const std::string wanted = name != nullptr ? name : "";
  std::vector<std::string> known;
  std::erase_if(workloads, [&](const Workload* workload) {
    const std::vector<std::string> names = names_of(*workload);
    std::ranges::copy_if(names, std::back_inserter(known), [&](const std::string& one) {
      return std::ranges::count(known, one) == 0;
    });
    return !names.empty() && std::ranges::count(names, wanted) == 0;
  });
  if (workloads.empty()) {
    throw UsageError(unknown_name_message(what, wanted, known));
  }
}

std::vector<const Workload*> workloads_for(const PluginEntry& entry) {
  std::vector<const Workload*> workloads;
  for (const Workload& workload : all_workloads()) {
    if (workload.spec.keys != "shared" || (entry.flags & PQBENCH_SHARED_KEYS) != 0) {
      workloads.push_back(&workload);
    }
  }
  narrow(workloads, "scheme", entry.scheme,
         [](const Workload& w) { return std::vector{w.spec.scheme}; });
  narrow(workloads, "op", entry.op, [](const Workload& w) { return std::vector{w.spec.op}; });
  narrow(workloads, "precision", entry.precision,
         [](const Workload& w) { return w.spec.precisions; });
  return workloads;
}

/// An axis that is null filters nothing, so it cannot tell two rows' commands apart.
void refuse_twins(const Implementation& added) {
  const auto overlap = [](const auto& a, const auto& b) { return !a || !b || a == b; };
  for (const Implementation& other : all_implementations()) {
    if (other.origin.name == added.origin.name && other.backend == added.backend &&
        other.spec().scheme == added.spec().scheme && other.spec().op == added.spec().op &&
        other.spec().keys == added.spec().keys &&
        overlap(other.variant.method, added.variant.method) &&
        overlap(other.variant.precision, added.variant.precision)) {
      throw UsageError(fmt::format("{} {} is there twice: give each its own method",
                                   added.spec().scheme, added.spec().op));
    }
  }
}

std::optional<LaunchOptions::Shapes> checked_shapes(const pqbench_shapes& shapes) {
  const auto [usual, multiple, most, threads_per_item] = shapes;
  if ((usual | multiple | most | threads_per_item) == 0) {
    return std::nullopt;
  }
  if (usual == 0 || multiple == 0 || usual % multiple != 0 || usual > most || most > 1024 ||
      threads_per_item == 0) {
    throw UsageError(
        "its shapes need a default_block that is a multiple of block_multiple, a max_block from "
        "there to 1024, and threads_per_item");
  }
  return {{usual, multiple, most, threads_per_item}};
}

LaunchOptions checked_options(const PluginEntry& entry) {
  constexpr size_t most_parameters = 16;
  constexpr size_t most_values = 1024;
  if (entry.parameter_count > (entry.parameters != nullptr ? most_parameters : 0)) {
    throw UsageError(fmt::format("its parameters are missing, or over {}", most_parameters));
  }
  LaunchOptions options{.shapes = checked_shapes(entry.shapes)};
  for (const auto& [text, count, values] : std::span(entry.parameters, entry.parameter_count)) {
    const std::string name = checked_name("parameter", text);
    if (name == "grid" || name == "block" || options.find(name) != nullptr) {
      throw UsageError(fmt::format("the parameter name '{}' is taken", name));
    }
    if (values == nullptr || count == 0 || count > most_values) {
      throw UsageError(
          fmt::format("the parameter {} needs from 1 to {} values", name, most_values));
    }
    options.parameters.push_back({name, {values, values + count}});
  }
  return options;
}

void add_implementations(const PluginEntry& entry, Origin origin) {
  constexpr uint32_t known_flags = PQBENCH_SHARED_KEYS | PQBENCH_NO_KEY_CHECK;
  if ((entry.run == nullptr && entry.first_run == nullptr) || entry.place > PQBENCH_DEVICE ||
      (entry.flags & ~known_flags) != 0) {
    throw UsageError("it has no `run`, or an unknown place or flag");
  }
  const Variant variant{.method = optional_name("method", entry.method),
                        .precision = optional_name("precision", entry.precision)};
  const LaunchOptions options = checked_options(entry);
  origin.owns_threads = entry.place == PQBENCH_HOST;
  for (const Workload* workload : workloads_for(entry)) {
    origin.skips_key_check = (entry.flags & PQBENCH_NO_KEY_CHECK) != 0 && checks_key(*workload);
    if (origin.skips_key_check) {
      workload = &unchecked_workloads.emplace_back(without_key_check(*workload));
    }
    const auto planner_for = [=](const Launch& launch) {
      return plugin_planner(entry, workload->spec, options, launch);
    };
    const Implementation implementation{
        .workload = workload,
        .backend = entry.place == PQBENCH_DEVICE ? Backend::cuda : Backend::cpu,
        .variant = variant,
        .planner = planner_for({}),
        .origin = origin,
        .launch_options = options,
        .planner_for = planner_for};
    refuse_twins(implementation);
    add_plugin_implementation(implementation);
  }
}

void add_plugin(const Plugin& plugin, const std::string& library) {
  const std::string name = checked_name("name", plugin.name);
  if (name_matches(name, Origin{}.name) ||
      std::ranges::any_of(
          loaded, [&](const LoadedPlugin& other) { return name_matches(name, other.name); })) {
    throw UsageError(fmt::format("the name '{}' is taken", name));
  }
  for (size_t index = 0; index < plugin.entries.size(); ++index) {
    try {
      add_implementations(plugin.entries[index], {.name = name, .library = library});
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("implementation {}: {}", index, error.what()));
    }
  }
  loaded.push_back({name, plugin.version != nullptr ? plugin.version : "", file_digest(library)});
}

}  // namespace

void load_plugin(const std::string& path, double hang_limit_s) {
  try {
    const std::string library = find_library(path);
    const auto add = [&](const Plugin& plugin) { add_plugin(plugin, library); };
    add(open_library(library, hang_limit_s, add));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", path, error.what()));
  } catch (const DeviceError& error) {
    throw DeviceError(fmt::format("{}: {}", path, error.what()));
  }
}

const std::vector<LoadedPlugin>& loaded_plugins() { return loaded; }

}  // namespace pqbench
