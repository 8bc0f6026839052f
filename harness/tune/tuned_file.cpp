#include "harness/tune/tuned_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/errors.hpp"
#include "base/json_file.hpp"
#include "harness/results/machine.hpp"
#include "harness/results/row.hpp"
#include "harness/tune/space.hpp"
#include "harness/worker/worker.hpp"
#include "schemes/signature_fields.hpp"

namespace pqbench {
namespace {

using Type = Json::value_t;

constexpr unsigned tuned_version = 1;
constexpr size_t most_entries_named = 10;

Json model_of(const Json& device) {
  return {{"name", device.value("name", Json())}, {"sm_count", device.value("sm_count", Json())}};
}

/// The fields that name an implementation. Any back end may take its schedule.
Json axes_of(const Implementation& implementation) {
  Json fields = implementation_fields(implementation);
  fields.erase("backend");
  return fields;
}

/// Equal for an entry and for the implementation that it names.
std::string key_of(const Json& fields) {
  std::string key = to_line(fields.value(implementation_axis.name, Json()));
  for (const NameAxis& axis : name_axes) {
    key += to_line(fields.value(axis.name, Json()));
  }
  return key;
}

JsonFile checked(TextFile text) {
  JsonFile file(std::move(text));
  const Json& root = file.root();
  if (!root.contains("tuned_version")) {
    file.fail(root, "not a file of `pqbench tune`: it has no \"tuned_version\"");
  }
  if (root["tuned_version"] != tuned_version) {
    file.fail(root["tuned_version"],
              fmt::format("this pqbench reads tuned_version {}", tuned_version));
  }
  std::ignore = file.member(root, "device", Type::object);
  std::ignore = file.member(root, "entries", Type::array);
  return file;
}

std::optional<JsonFile> find_file(const Settings& settings, const Json& device,
                                  std::span<const Preset> built_in) {
  if (settings.tuned) {
    return settings.tuned == "none" ? std::nullopt
                                    : std::optional(checked(TextFile::read(*settings.tuned)));
  }
  for (const auto [name, text] : built_in) {
    JsonFile file = checked({fmt::format("configs/tuned/{}.json", name), std::string(text)});
    if (model_of(file.root()["device"]) == model_of(device)) {
      return file;
    }
  }
  return std::nullopt;
}

/// The schedules of a file, by implementation, message length and batch, less those that are
/// damaged or stale.
class Entries {
 public:
  explicit Entries(const JsonFile& file) {
    for (const Implementation& implementation : all_implementations()) {
      if (!implementation.is_reference()) {
        known_.emplace(key_of(axes_of(implementation)), &implementation);
        origins_.insert(implementation.origin.name);
      }
    }
    size_t left_out = 0;
    for (size_t number = 1; const Json& entry : file.root()["entries"]) {
      try {
        add(entry);
      } catch (const std::runtime_error& error) {
        if (++left_out <= most_entries_named) {
          notices.push_back(
              fmt::format("{}: entry {} is left out: {}", file.name(), number, error.what()));
        }
      }
      ++number;
    }
    if (left_out > most_entries_named) {
      notices.push_back(
          fmt::format("{}: and so are {} more", file.name(), left_out - most_entries_named));
    }
  }

  [[nodiscard]] std::optional<std::string> find(const Configuration& configuration) const {
    const auto found = schedules_.find(place_of(configuration));
    return found == schedules_.end() || configuration.implementation->is_reference()
               ? std::nullopt
               : std::optional(found->second);
  }

  std::vector<std::string> notices;

 private:
  using Place = std::tuple<std::string, std::optional<size_t>, size_t>;

  static Place place_of(const Configuration& configuration) {
    const Implementation& implementation = *configuration.implementation;
    return {key_of(axes_of(implementation)), implementation.message_bytes, configuration.batch};
  }

  void add(const Json& entry) {
    constexpr size_t largest_batch = size_t{1} << 40;
    const auto field = [&](const char* name) {
      return entry.contains(name) ? entry[name] : Json();
    };
    const Json batch = field("batch");
    const Json origin = field(implementation_axis.name);
    if (!batch.is_number_unsigned() || batch == 0 || batch > largest_batch ||
        !field("schedule").is_string() || !origin.is_string()) {
      throw UsageError("it needs an \"implementation\", a \"batch\" and a \"schedule\"");
    }
    if (!origins_.contains(origin)) {
      return;  // Its plug-in is not loaded, so nothing could select it.
    }
    const auto implementation = known_.find(key_of(entry));
    if (implementation == known_.end()) {
      throw UsageError("nothing implements its axes");
    }
    const Json length = field(message_bytes_field);
    if (implementation->second->takes_messages() &&
        (!length.is_number_unsigned() || length > most_message_bytes)) {
      throw UsageError(
          fmt::format("it needs a \"{}\" from 0 to {}", message_bytes_field, most_message_bytes));
    }
    const Implementation& tuned = *with_messages(
        implementation->second, length.is_number_unsigned() ? length.get<size_t>() : 0);
    const Configuration configuration{&tuned, batch, {},
                                      {},     {},    entry["schedule"].get<std::string>()};
    try {
      check_tuned(configuration);
    } catch (const std::runtime_error& error) {
      throw UsageError(
          fmt::format("{}, batch {}: {:.300}", describe(tuned), configuration.batch, error.what()));
    }
    if (!schedules_.emplace(place_of(configuration), *configuration.tuned).second) {
      throw UsageError("an earlier entry has the same axes and batch");
    }
  }

  std::map<std::string, const Implementation*> known_;
  std::set<std::string> origins_;
  std::map<Place, std::string> schedules_;
};

}  // namespace

Json start_tuned_file(const Json& device) {
  return {{"tuned_version", tuned_version},
          {"device", model_of(device)},
          {"build", build_fields()},
          {"entries", Json::array()}};
}

Json tuned_entry(const Timed& winner, double rules_ns) {
  Json entry = axes_of(*winner.candidate.implementation);
  if (const std::optional<size_t> bytes = winner.candidate.implementation->message_bytes) {
    entry[message_bytes_field] = *bytes;
  }
  entry["batch"] = winner.candidate.batch;
  entry["schedule"] = *winner.candidate.tuned;
  entry["median_ns"] = std::round(winner.time_ns);
  entry["rules_ns"] = std::round(rules_ns);
  return entry;
}

std::vector<std::string> apply_tuning(std::vector<Configuration>& configurations,
                                      const Settings& settings, const Json& device,
                                      std::span<const Preset> built_in) {
  const std::optional<JsonFile> file = find_file(settings, device, built_in);
  if (!file) {
    return {};
  }
  const Entries entries(*file);
  std::vector<std::string> notices = entries.notices;
  size_t applied = 0;
  for (Configuration& configuration : configurations) {
    if (!configuration.has_overrides(settings)) {
      configuration.tuned = entries.find(configuration);
      applied += configuration.tuned ? 1 : 0;
    }
  }
  if (const Json theirs = model_of(file->root()["device"]); theirs != model_of(device)) {
    notices.push_back(
        fmt::format("{} was tuned on another GPU, {:.100}: its schedules may not suit this one",
                    file->name(), to_line(theirs["name"])));
  }
  if (settings.tuned || applied > 0) {
    notices.push_back(fmt::format("{} of {} configurations take their schedule from {}{}", applied,
                                  configurations.size(), file->name(),
                                  settings.tuned ? "" : "; --tuned none keeps to the rules"));
  }
  return notices;
}

}  // namespace pqbench
