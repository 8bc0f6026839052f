#include "harness/select/launch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/sizes.hpp"
#include "harness/select/numbers.hpp"

namespace pqbench {
namespace {

void complete_shape(Launch& launch, const LaunchOptions::Shapes& shapes, size_t count) {
  const size_t block = launch.emplace("block", shapes.default_block).first->second;
  if (block == 0 || block % shapes.block_multiple != 0 || block > shapes.max_block) {
    throw Unsupported(fmt::format("the plug-in takes blocks in multiples of {} threads, up to {}",
                                  shapes.block_multiple, shapes.max_block));
  }
  const size_t one_pass =
      std::min<size_t>(divide_up(count * shapes.threads_per_item, block), INT32_MAX);
  if (const size_t grid = launch.emplace("grid", one_pass).first->second;
      grid == 0 || grid > INT32_MAX) {
    throw Unsupported(fmt::format("a grid has from 1 to {} blocks", INT32_MAX));
  }
}

}  // namespace

std::string launch_text(const Launch& launch) {
  std::string text;
  for (const auto& [name, value] : launch) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
  }
  return text;
}

Launch parse_launch(std::string_view text) {
  Launch launch;
  for (const std::string_view word : split(text, ' ')) {
    const std::vector<std::string_view> sides = split(word, '=');
    if (!word.empty() &&
        (sides.size() != 2 ||
         !launch.emplace(sides[0], parse_whole_number(sides[1], 0, UINT32_MAX)).second)) {
      throw UsageError(fmt::format("'{:.60}' is not NAME=NUMBER, or its name is repeated", word));
    }
  }
  return launch;
}

const LaunchOptions::Parameter* LaunchOptions::find(const std::string& name) const {
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  return found == parameters.end() ? nullptr : &*found;
}

Launch LaunchOptions::complete(Launch given, size_t count) const {
  for (const auto& [name, value] : given) {
    if (find(name) == nullptr && !(shapes && (name == "grid" || name == "block"))) {
      throw Unsupported(fmt::format("the plug-in has no parameter '{:.60}'", name));
    }
  }
  for (const auto& [name, values] : parameters) {
    if (std::ranges::count(values, given.emplace(name, values.front()).first->second) == 0) {
      throw Unsupported(
          fmt::format("the plug-in's {} is one of {}", name, fmt::join(values, ", ")));
    }
  }
  if (shapes) {
    complete_shape(given, *shapes, count);
  }
  return given;
}

}  // namespace pqbench
