#include "harness/select/axes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "schemes/signature_fields.hpp"

namespace pqbench {

const std::vector<NameAxis> name_axes = [] {
  std::vector<NameAxis> axes{
      {"scheme", "Parameter sets: ml-kem-768, ml-dsa-65, saber, 'frodokem-*'",
       [](const Implementation& i) { return i.spec().scheme; }},
      {"op", "Operations: keygen, encaps, decaps, sign, verify, pke-enc, ntt, matvec",
       [](const Implementation& i) { return i.spec().op; }}};
  for (const VariantAxis& axis : variant_axes) {
    axes.push_back({axis.name, axis.help,
                    [value = axis.value](const Implementation& i) { return i.variant.*value; }});
  }
  axes.push_back({"keys", "distinct (a key per item) or shared (one for the batch)",
                  [](const Implementation& i) { return i.spec().keys; }});
  axes.push_back({"scope", "device (buffers stay on the GPU) or host (the copies are timed too)",
                  [](const Implementation& i) -> AxisValue {
                    if (i.backend == Backend::cpu) {
                      return std::nullopt;
                    }
                    return i.from_host ? "host" : "device";
                  }});
  return axes;
}();

const NameAxis implementation_axis{
    "implementation", "Whose kernels to run: pqbench, or a plug-in's name",
    [](const Implementation& i) -> AxisValue { return i.origin.name; }};

const std::array<AmountAxis, 3> amount_axes{{
    {"batch", "Items in a batch: 1024, 64k, 64:1M:x4, auto"},
    {"grid", "Blocks in the grid of the arithmetic stage: auto, 264, 2sm, 68:272:68"},
    {"block", "Threads per block of the arithmetic stage: auto, 128, 64:512:x2"},
}};

const AmountAxis message_axis{
    "message-bytes", "The length of each message to sign or verify: 32 (the default), 0, 1:1M:x16"};

const AmountAxis parameter_axis{"param",
                                "A plug-in's parameters: unroll=1,2,4, tile=8:64:x2, 'tile=*'"};

namespace {

/// Every value of the axis on any back end, in the order of `list`.
std::vector<std::string> known_values(const NameAxis& axis) {
  std::vector<std::string> known;
  for (const Implementation& implementation : all_implementations()) {
    const AxisValue value = axis.value(implementation);
    if (value && std::ranges::find(known, *value) == known.end()) {
      known.push_back(*value);
    }
  }
  return known;
}

std::vector<std::string_view> split_list(std::string_view axis, std::string_view list) {
  std::vector<std::string_view> pieces = split(list, ',');
  if (std::ranges::any_of(pieces, &std::string_view::empty)) {
    throw UsageError(pieces.size() == 1
                         ? fmt::format("{}: the value is empty", axis)
                         : fmt::format("{}: '{:.60}' has a {} comma, which leaves an empty value",
                                       axis, list, pieces.back().empty() ? "trailing" : "stray"));
  }
  return pieces;
}

/// Without those that match just what an earlier one did.
std::vector<Mention::Value> match_names(const NameAxis& axis, std::string_view list) {
  const std::vector<std::string> known = known_values(axis);
  std::vector<Mention::Value> values;
  std::set<std::set<std::string>> seen;
  for (const std::string_view pattern : split_list(axis.name, list)) {
    std::set<std::string> matches;
    std::ranges::copy_if(known, std::inserter(matches, matches.end()),
                         [&](const std::string& name) { return name_matches(pattern, name); });
    if (matches.empty()) {
      throw UsageError(unknown_name_message(axis.name, pattern, known));
    }
    if (seen.insert(matches).second) {
      values.push_back({std::string(pattern), std::move(matches)});
    }
  }
  return values;
}

/// In the order given, without repeats. `parse` gives the values of one piece of the list.
template <class Number>
std::vector<Number> expand_numbers(const std::string& axis, std::string_view list,
                                   const auto& parse) {
  std::vector<Number> amounts;
  std::set<Number> seen;
  size_t mentions = 0;
  const std::vector<std::string_view> pieces = split_list(axis, list);
  try {
    // No block has thousands of threads, so there 32,768 can only be two values.
    refuse_thousands(list, /*may_be_large=*/axis != "block");
    for (const std::string_view text : pieces) {
      const std::vector<Number> range = parse(text);
      std::ranges::copy_if(range, std::back_inserter(amounts),
                           [&](const Number& amount) { return seen.insert(amount).second; });
      check_mentions(mentions += range.size());
      if (amounts.size() > max_configurations) {
        throw UsageError(fmt::format("over {} values", max_configurations));
      }
    }
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", axis, error.what()));
  }
  return amounts;
}

/// Unlike an amount, a parameter may be 0, and is never `auto`.
std::vector<uint32_t> parse_parameter_values(const std::string& name, std::string_view text) {
  try {
    if (text.find(':') == std::string_view::npos) {
      return {static_cast<uint32_t>(parse_whole_number(text, 0, UINT32_MAX))};
    }
    std::vector<uint32_t> values;
    for (const Amount amount : parse_amounts(text, /*allow_sm=*/false)) {
      values.push_back(parse_whole_number(amount.text(), 0, UINT32_MAX));
    }
    return values;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("param {}: {}", name, error.what()));
  }
}

std::string known_parameter(std::string_view typed) {
  std::vector<std::string> known;
  for (const Implementation& implementation : all_implementations()) {
    for (const LaunchOptions::Parameter& parameter : implementation.launch_options.parameters) {
      if (name_matches(parameter.name, typed)) {
        return parameter.name;
      }
      if (std::ranges::count(known, parameter.name) == 0) {
        known.push_back(parameter.name);
      }
    }
  }
  throw UsageError(known.empty() ? "param: no plug-in that is loaded has parameters"
                                 : unknown_name_message("parameter", typed, known));
}

/// From "unroll=1,2, tile=8:64:x2": a value with no name is one more of the name before it.
std::map<std::string, std::vector<uint32_t>> expand_parameters(std::string_view list) {
  std::map<std::string, std::vector<uint32_t>> parameters;
  std::set<std::string> starred;
  std::string name;
  size_t mentions = 0;
  for (std::string_view text : split_list(parameter_axis.name, list)) {
    if (const size_t equals = text.find('='); equals != std::string_view::npos) {
      name = known_parameter(text.substr(0, equals));
      text = trim(text.substr(equals + 1));
    } else if (name.empty()) {
      throw UsageError(fmt::format("param: '{:.60}' is not NAME=VALUES, such as unroll=1,2", text));
    }
    std::vector<uint32_t>& values = parameters[name];
    if (text == "*") {
      starred.insert(name);
    } else {
      const std::vector<uint32_t> range = parse_parameter_values(name, text);
      check_mentions(mentions += range.size());
      values.insert(values.end(), range.begin(), range.end());
    }
  }
  std::ranges::for_each(starred, [&](const std::string& all) { parameters[all].clear(); });
  return parameters;
}

const NameAxis* find_name_axis(std::string_view name) {
  if (name == implementation_axis.name) {
    return &implementation_axis;
  }
  const auto found = std::ranges::find(name_axes, name, &NameAxis::name);
  return found == name_axes.end() ? nullptr : &*found;
}

bool passes(const Selection& selection, const NameAxis& axis,
            const Implementation& implementation) {
  const auto chosen = selection.names.find(axis.name);
  if (chosen == selection.names.end()) {
    return true;
  }
  const AxisValue value = axis.value(implementation);
  return !value || chosen->second.contains(*value);
}

}  // namespace

void Selection::set(const std::string& axis, std::string_view list,
                    const std::optional<std::string>& place) {
  Mention mention{.label = place.value_or("") + axis, .axis = find_name_axis(axis)};
  if (mention.axis != nullptr) {
    mention.values = match_names(*mention.axis, list);
    std::set<std::string>& chosen = names[axis] = {};
    for (const Mention::Value& value : mention.values) {
      chosen.insert(value.matches.begin(), value.matches.end());
    }
    // It asks for whatever there is, which may be nothing.
    std::erase_if(mention.values, [](const Mention::Value& value) { return value.typed == "*"; });
  } else if (axis == parameter_axis.name) {
    parameters = expand_parameters(list);
    std::ranges::transform(parameters, std::back_inserter(mention.parameters),
                           [](const auto& entry) { return entry.first; });
  } else if (axis == message_axis.name) {
    message_bytes = expand_numbers<size_t>(
        axis, list, [](std::string_view text) { return parse_lengths(text, most_message_bytes); });
    mention.sizes_messages = true;
  } else {
    amounts[axis] = expand_numbers<Amount>(
        axis, list, [&](std::string_view text) { return parse_amounts(text, axis == "grid"); });
    mention.shapes_launch =
        axis != "batch" && !std::ranges::all_of(amounts[axis], &Amount::is_auto);
  }
  if (place) {
    mentions[axis] = std::make_shared<Mention>(std::move(mention));
  }
}

void Selection::override_with(const Selection& other) {
  for (const auto& [axis, values] : other.names) {
    names[axis] = values;
    mentions.erase(axis);
  }
  for (const auto& [axis, values] : other.amounts) {
    amounts[axis] = values;
    mentions.erase(axis);
  }
  if (!other.message_bytes.empty()) {
    message_bytes = other.message_bytes;
    mentions.erase(message_axis.name);
  }
  if (!other.parameters.empty()) {
    parameters = other.parameters;
    mentions.erase(parameter_axis.name);
  }
  mentions.insert(other.mentions.begin(), other.mentions.end());
}

size_t Selection::amount_count() const {
  size_t count = message_bytes.size();
  for (const auto& [axis, values] : amounts) {
    count += values.size();
  }
  for (const auto& [name, values] : parameters) {
    count += values.size();
  }
  return count;
}

bool Selection::admits(const Implementation& implementation) const {
  const auto is_passed = [&](const NameAxis& axis) { return passes(*this, axis, implementation); };
  return std::ranges::all_of(name_axes, is_passed) && is_passed(implementation_axis);
}

std::vector<const NameAxis*> Selection::axes_against(const Implementation& implementation) const {
  std::vector<const NameAxis*> against;
  for (const auto& [name, values] : names) {
    if (const NameAxis* axis = find_name_axis(name); !passes(*this, *axis, implementation)) {
      against.push_back(axis);
    }
  }
  return against;
}

std::vector<std::string> axis_names() {
  std::vector<std::string> names;
  std::ranges::transform(name_axes, std::back_inserter(names), &NameAxis::name);
  names.emplace_back(implementation_axis.name);
  std::ranges::transform(amount_axes, std::back_inserter(names), &AmountAxis::name);
  names.emplace_back(message_axis.name);
  names.emplace_back(parameter_axis.name);
  return names;
}

bool is_axis(std::string_view name) {
  return find_name_axis(name) != nullptr || name == parameter_axis.name ||
         name == message_axis.name ||
         std::ranges::find(amount_axes, name, &AmountAxis::name) != amount_axes.end();
}

const char* backend_name(Backend backend) {
  constexpr std::array names{"cuda", "emulator", "cpu"};
  return names.at(static_cast<size_t>(backend));
}

std::string describe_messages(std::optional<size_t> bytes) {
  return bytes && bytes != usual_message_bytes ? fmt::format(" {} {}", message_axis.name, *bytes)
                                               : "";
}

std::string describe(const Implementation& implementation) {
  std::string text = implementation.origin.is_plugin() ? implementation.origin.name : "";
  for (const NameAxis& axis : name_axes) {
    if (const AxisValue value = axis.value(implementation)) {
      text += (text.empty() ? "" : " ") + *value;
    }
  }
  return text + describe_messages(implementation.message_bytes);
}

}  // namespace pqbench
