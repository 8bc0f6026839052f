#include "harness/select/axes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/names.hpp"
#include "runtime/catalogue.hpp"

namespace pqbench {

const std::array<NameAxis, 9> name_axes{{
    {"scheme", "Parameter sets: ml-kem-768, saber, 'frodokem-*'",
     [](const Implementation& i) -> AxisValue { return i.workload->scheme; }},
    {"op", "Operations: keygen, encaps, decaps, pke-enc, ntt, matvec",
     [](const Implementation& i) -> AxisValue { return i.workload->op; }},
    {"method", "NTTs and products: butterfly, 3-phase, dp2a, tensor",
     [](const Implementation& i) { return i.variant.method; }},
    {"precision", "How the widest input is held: int8, int16, int32, fp16",
     [](const Implementation& i) { return i.variant.precision; }},
    {"split", "How limbs are multiplied on tensor cores",
     [](const Implementation& i) { return i.variant.split; }},
    {"reduction", "How products are reduced",
     [](const Implementation& i) { return i.variant.reduction; }},
    {"matvec", "The structure of the matrix-vector product",
     [](const Implementation& i) { return i.variant.matvec; }},
    {"keys", "distinct (a key per item) or shared (one for the batch)",
     [](const Implementation& i) { return i.workload->keys; }},
    {"scope", "device (buffers stay on the card) or host (the copies are timed too)",
     [](const Implementation& i) -> AxisValue {
       if (i.backend == Backend::cpu) {
         return std::nullopt;
       }
       return i.from_host ? "host" : "device";
     }},
}};

const NameAxis implementation_axis{
    "implementation", "Whose code: pqbench, or a plug-in's name",
    [](const Implementation& i) -> AxisValue { return i.origin.name; }};

const std::array<AmountAxis, 3> amount_axes{{
    {"batch", "Items a launch: 1024, 64:65536:x4, auto"},
    {"grid", "Blocks of the method's stage: auto, 264, 2sm, 68:272:68"},
    {"block", "Threads a block of the method's stage: auto, 128, 64:512:x2"},
}};

namespace {

/// Every value of the axis on any back end, in the registry's order.
std::vector<std::string> known_values(const NameAxis& axis) {
  std::vector<std::string> known;
  for (const Implementation& implementation : Registry::instance().implementations()) {
    const AxisValue value = axis.value(implementation);
    if (value && std::ranges::find(known, *value) == known.end()) {
      known.push_back(*value);
    }
  }
  return known;
}

std::set<std::string> match_names(const NameAxis& axis, std::string_view list) {
  const std::vector<std::string> known = known_values(axis);
  std::set<std::string> chosen;
  for (const std::string_view pattern : split(list, ',')) {
    const auto matches = [&](const std::string& name) { return name_matches(pattern, name); };
    if (std::ranges::none_of(known, matches)) {
      throw UsageError(unknown_name_message(axis.name, pattern, known));
    }
    std::ranges::copy_if(known, std::inserter(chosen, chosen.end()), matches);
  }
  return chosen;
}

/// In the order given, without repeats.
std::vector<Amount> expand_amounts(const std::string& axis, std::string_view list) {
  std::vector<Amount> amounts;
  std::set<Amount> seen;
  size_t mentions = 0;
  try {
    for (const std::string_view text : split(list, ',')) {
      const std::vector<Amount> range = parse_amounts(text, axis == "grid");
      std::ranges::copy_if(range, std::back_inserter(amounts),
                           [&](const Amount& amount) { return seen.insert(amount).second; });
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

const NameAxis* find_name_axis(std::string_view name) {
  if (name == implementation_axis.name) {
    return &implementation_axis;
  }
  const auto* found = std::ranges::find(name_axes, name, &NameAxis::name);
  return found == name_axes.end() ? nullptr : found;
}

}  // namespace

void Selection::set(const std::string& axis, std::string_view list) {
  if (const NameAxis* name_axis = find_name_axis(axis)) {
    names[axis] = match_names(*name_axis, list);
  } else {
    amounts[axis] = expand_amounts(axis, list);
  }
}

void Selection::override_with(const Selection& other) {
  for (const auto& [axis, values] : other.names) {
    names[axis] = values;
  }
  for (const auto& [axis, values] : other.amounts) {
    amounts[axis] = values;
  }
}

size_t Selection::amount_count() const {
  size_t count = 0;
  for (const auto& [axis, values] : amounts) {
    count += values.size();
  }
  return count;
}

bool Selection::admits(const Implementation& implementation) const {
  const auto passes = [&](const NameAxis& axis) {
    const auto chosen = names.find(axis.name);
    if (chosen == names.end()) {
      return true;
    }
    const AxisValue value = axis.value(implementation);
    return !value || chosen->second.contains(*value);
  };
  return std::ranges::all_of(name_axes, passes) && passes(implementation_axis);
}

std::vector<std::string> axis_names() {
  std::vector<std::string> names;
  std::ranges::transform(name_axes, std::back_inserter(names), &NameAxis::name);
  names.emplace_back(implementation_axis.name);
  std::ranges::transform(amount_axes, std::back_inserter(names), &AmountAxis::name);
  return names;
}

bool is_axis(std::string_view name) {
  return find_name_axis(name) != nullptr ||
         std::ranges::find(amount_axes, name, &AmountAxis::name) != amount_axes.end();
}

const char* backend_name(Backend backend) {
  constexpr std::array names{"cuda", "emulator", "cpu"};
  return names.at(static_cast<size_t>(backend));
}

std::string describe(const Implementation& implementation) {
  std::string text = implementation.origin.is_plugin() ? implementation.origin.name : "";
  for (const NameAxis& axis : name_axes) {
    if (const AxisValue value = axis.value(implementation)) {
      text += (text.empty() ? "" : " ") + *value;
    }
  }
  return text;
}

}  // namespace pqbench
