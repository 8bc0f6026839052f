#include "harness/select/config.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/json_file.hpp"
#include "base/names.hpp"

namespace pqbench {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_include_depth = 8;
constexpr size_t max_sweeps = 10'000;

struct Source {
  TextFile file;
  std::string identity;  ///< The same under any spelling of the name.
  fs::path folder;       ///< Where its includes are.
  bool is_preset = false;
};

Source file_source(TextFile file) {
  const fs::path path = file.name;
  std::error_code ignored;
  return {std::move(file), fs::weakly_canonical(path, ignored).string(), path.parent_path()};
}

/// A name with a dot or a slash is always a path, so no file can shadow a preset or the reverse.
Source find_config(const std::string& config, const fs::path& folder) {
  if (config.find_first_of("./") == std::string::npos) {
    std::vector<std::string> names;
    for (const Preset& preset : presets()) {
      if (name_matches(names.emplace_back(preset.name), config)) {
        return {{names.back(), std::string(preset.text)}, "preset " + names.back(), {}, true};
      }
    }
    if (std::error_code ignored; !fs::exists(folder / config, ignored)) {
      throw UsageError(unknown_name_message("preset", config, names));
    }
  }
  return file_source(TextFile::read(folder / config));
}

/// Gives `read()`, and blames `value` for any UsageError in it.
template <class Read>
auto blaming(const JsonFile& file, const Json& value, Read read) {
  try {
    return read();
  } catch (const UsageError& error) {
    file.fail(value, error.what());
  }
}

/// A single value stands for a list of one.
std::span<const Json> elements(const Json& value) {
  return value.is_array() ? std::span(value.get_ref<const Json::array_t&>()) : std::span(&value, 1);
}

/// Programs write whole numbers as 64.0 and 1e6 too.
std::string scalar_text(const Json& value) {
  if (value.is_number_float()) {
    return fmt::format("{}", value.get<double>());
  }
  return value.is_string() ? value.get<std::string>() : value.dump();
}

/// A value or an array of them, as a flag would give it.
std::string as_flag_text(const std::string& key, const Json& value) {
  if (value.empty() || std::ranges::any_of(elements(value), &Json::is_structured)) {
    throw UsageError(key + " must be a value or a list of values");
  }
  std::vector<std::string> texts;
  for (const Json& element : elements(value)) {
    texts.push_back(scalar_text(element));
  }
  // With the space, [32, 768] does not read as 32,768.
  return fmt::format("{}", fmt::join(texts, ", "));
}

std::string known_key(std::string_view typed) {
  static const std::vector<std::string> keys = [] {
    std::vector<std::string> all = axis_names();
    std::ranges::transform(setting_table, std::back_inserter(all), &Setting::name);
    all.insert(all.end(), {"description", "include", "sweeps"});
    return all;
  }();
  const auto found =
      std::ranges::find_if(keys, [&](const std::string& key) { return name_matches(key, typed); });
  if (found == keys.end()) {
    throw UsageError(unknown_name_message("key", typed, keys));
  }
  return *found;
}

/// The top level of a config, or an entry of its sweeps.
struct Section {
  Selection axes;
  std::map<std::string, const Json*> others;  ///< By each key's proper spelling.

  Section(const JsonFile& file, const Json& object, const std::optional<std::string>& place) {
    if (!object.is_object()) {
      file.fail(object, "a config, and each of its \"sweeps\", must be a JSON object");
    }
    std::set<std::string> seen;
    for (const auto& member : object.items()) {
      blaming(file, member.value(), [&] {
        const std::string key = known_key(member.key());
        if (!seen.insert(key).second) {
          throw UsageError(key + " is given twice");
        }
        if (is_axis(key)) {
          axes.set(key, as_flag_text(key, member.value()), place);
        } else if (key != "description") {
          others[key] = &member.value();
        }
      });
    }
  }

  const Json* take(const char* key) {
    const auto node = others.extract(key);
    return node ? node.mapped() : nullptr;
  }
};

class ConfigReader {
 public:
  Request read(Source source) && {
    add_config(std::move(source));
    return std::move(request_);
  }

 private:
  /// The includes come first, so that the file's own settings replace theirs.
  void add_config(Source source) {
    const JsonFile file(std::move(source.file));
    const auto place = [&](const std::string& part) {
      return source.is_preset ? std::nullopt : std::optional(file.name() + part + ": ");
    };
    Section top(file, file.root(), place(""));
    const Json* includes = top.take("include");
    const Json* sweeps = top.take("sweeps");

    if (includes != nullptr) {
      including_.push_back(source.identity);
      for (const Json& name : entries(file, *includes, "include")) {
        include(file, name, source.folder);
      }
      including_.pop_back();
    }
    for (const auto& setting : top.others) {
      const auto& [key, value] = setting;
      blaming(file, *value, [&] { request_.settings.set(key, as_flag_text(key, *value)); });
    }
    if (sweeps != nullptr) {
      for (size_t number = 0; const Json& entry : entries(file, *sweeps, "sweeps")) {
        Section sweep(file, entry, place(fmt::format(", sweep {}", ++number)));
        add_selection(file, entry, read_sweep(file, std::move(sweep), top.axes));
      }
    } else if (includes == nullptr || !top.axes.empty()) {
      add_selection(file, file.root(), top.axes);
    }
  }

  static std::span<const Json> entries(const JsonFile& file, const Json& list, const char* key) {
    if (elements(list).empty()) {
      file.fail(list, fmt::format("\"{}\" is empty", key));
    }
    return elements(list);
  }

  void include(const JsonFile& file, const Json& name, const fs::path& folder) {
    if (!name.is_string()) {
      file.fail(name, "\"include\" takes the names of presets or files");
    }
    Source source = blaming(file, name, [&] { return find_config(name, folder); });
    if (std::ranges::count(including_, source.identity) > 0) {
      file.fail(name, fmt::format("the includes form a cycle: {} includes {}",
                                  fmt::join(including_, " includes "), source.identity));
    }
    if (including_.size() > max_include_depth) {
      file.fail(name, fmt::format("includes are nested over {} deep", max_include_depth));
    }
    if (included_.insert(source.identity).second) {
      add_config(std::move(source));
    }
  }

  static Selection read_sweep(const JsonFile& file, Section sweep, Selection inherited) {
    inherited.override_with(sweep.axes);
    if (const Json* backend = sweep.take("backend")) {
      blaming(file, *backend, [&] {
        if (!name_matches(backend_name(Backend::cpu), as_flag_text("backend", *backend))) {
          throw UsageError("a sweep's own backend can only be cpu: move others to the top level");
        }
      });
      inherited.on_cpu = true;
    }
    for (const auto& [key, value] : sweep.others) {
      file.fail(*value, key + " holds for the whole run: move it to the top level");
    }
    return inherited;
  }

  void add_selection(const JsonFile& file, const Json& entry, Selection selection) {
    if (request_.selections.size() == max_sweeps) {
      file.fail(entry, fmt::format("there are over {} sweeps", max_sweeps));
    }
    amounts_ += selection.amount_count();
    blaming(file, entry, [&] { check_mentions(amounts_); });
    request_.selections.push_back(std::move(selection));
  }

  Request request_;
  std::vector<std::string> including_;  ///< From the first config down to the one being read.
  std::set<std::string> included_;
  size_t amounts_ = 0;
};

}  // namespace

Request read_config(const std::string& config) {
  return ConfigReader().read(find_config(config, {}));
}

Request parse_config(TextFile file) { return ConfigReader().read(file_source(std::move(file))); }

}  // namespace pqbench
