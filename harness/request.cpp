#include "harness/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harness/names.hpp"
#include "kat/text.hpp"
#include "kernels/hw/errors.hpp"

namespace pqbench {
namespace {

/// A name with a dot or a slash is always a path, so no file can shadow a preset or the reverse.
TextFile find_config(const std::string& config) {
  std::vector<std::string> names;
  if (config.find_first_of("./") == std::string::npos) {
    for (const Preset& preset : presets()) {
      if (name_matches(names.emplace_back(preset.name), config)) {
        return {.name = names.back(), .text = std::string(preset.text)};
      }
    }
    if (std::error_code ignored; !std::filesystem::exists(config, ignored)) {
      throw UsageError(unknown_name_message("preset", config, names));
    }
  }
  return TextFile::read(config);
}

class ConfigReader {
 public:
  explicit ConfigReader(TextFile file) : file_(std::move(file)) {
    for (const NameAxis& axis : name_axes) {
      keys_.emplace_back(axis.name);
    }
    for (const AmountAxis& axis : amount_axes) {
      keys_.emplace_back(axis.name);
    }
    for (const Setting& setting : setting_table) {
      keys_.emplace_back(setting.name);
    }
    keys_.insert(keys_.end(), {"description", "sweeps"});
  }

  [[nodiscard]] Request read() const {
    const Json document = file_.parse_json();
    Request request;
    const Json* sweeps = nullptr;
    const Selection common = read_object(document, [&](const std::string& key, const Json& value) {
      if (key == "sweeps") {
        sweeps = &value;
      } else {
        request.settings.set(key, as_list(key, value));
      }
    });
    if (sweeps == nullptr) {
      request.selections = {common};
      return request;
    }
    const Json entries = sweeps->is_array() ? *sweeps : Json::array({*sweeps});
    if (entries.empty()) {
      file_.fail_near("\"sweeps\"", "\"sweeps\" is empty");
    }
    for (const Json& entry : entries) {
      request.selections.emplace_back(common).override_with(
          read_object(entry, [](const std::string& key, const Json& /*value*/) {
            throw UsageError(key + " holds for the whole run: move it to the top level");
          }));
    }
    return request;
  }

 private:
  /// Gives the object's axes, and calls `other(key, value)` for its remaining keys.
  template <class Other>
  Selection read_object(const Json& object, Other other) const {
    if (!object.is_object()) {
      file_.fail_near("\"sweeps\"", "a config, and each of its \"sweeps\", must be a JSON object");
    }
    Selection selection;
    std::set<std::string> seen;
    for (const auto& [typed, value] : object.items()) {
      try {
        const std::string key = known_key(typed);
        if (!seen.insert(key).second) {
          throw UsageError(key + " is given twice");
        }
        if (is_axis(key)) {
          selection.set(key, as_list(key, value));
        } else if (key != "description") {
          other(key, value);
        }
      } catch (const UsageError& error) {
        file_.fail_near('"' + typed + '"', error.what());
      }
    }
    return selection;
  }

  [[nodiscard]] std::string known_key(const std::string& typed) const {
    const auto found = std::ranges::find_if(
        keys_, [&](const std::string& key) { return name_matches(key, typed); });
    if (found == keys_.end()) {
      throw UsageError(unknown_name_message("key", typed, keys_));
    }
    return *found;
  }

  /// A value or an array of them, as a flag would give it.
  static std::string as_list(const std::string& key, const Json& value) {
    if (value.empty() || value.is_object()) {
      throw UsageError(key + " must be a value or a list of values");
    }
    std::string list;
    const char* separator = "";
    for (const Json& element : value) {
      if (element.is_structured()) {
        throw UsageError(key + " must be a value or a list of values");
      }
      list += std::exchange(separator, ",");
      list += element.is_string() ? element.get<std::string>() : element.dump();
    }
    return list;
  }

  TextFile file_;
  std::vector<std::string> keys_;
};

}  // namespace

Request make_request(const std::optional<std::string>& config, const Flags& flags) {
  Request request = config ? ConfigReader(find_config(*config)).read() : Request{{}, {Selection{}}};
  Selection flagged;
  for (const auto& [name, value] : flags) {
    if (is_axis(name)) {
      flagged.set(name, value);
    } else {
      request.settings.set(name, value);
    }
  }
  for (Selection& selection : request.selections) {
    selection.override_with(flagged);
  }
  return request;
}

}  // namespace pqbench
