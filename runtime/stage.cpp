#include "runtime/stage.hpp"

#include <algorithm>

namespace pqbench {

const StageKernel* Stage::find(Mapping mapping) const {
  const auto found = std::ranges::find(kernels, mapping, &StageKernel::mapping);
  return found == kernels.end() ? nullptr : &*found;
}

Stage method_stage(Stage stage, StageKind kind) {
  stage.holds_method = true;
  stage.kind = kind;
  return stage;
}

const char* kind_name(StageKind kind) {
  constexpr std::array names{"other", "copy", "sample", "hash", "product"};
  return names.at(static_cast<size_t>(kind));
}

const char* mapping_name(Mapping mapping) {
  constexpr std::array names{"main", "thread", "warp", "sliced", "coarse", "fine"};
  return names.at(static_cast<size_t>(mapping));
}

std::optional<std::string> unit_name(Unit unit) {
  constexpr std::array names{"alu", "int32", "dp2a", "int8-tensor", "fp16-tensor", "memory", "bus"};
  if (unit == Unit::unknown) {
    return std::nullopt;
  }
  return names.at(static_cast<size_t>(unit) - 1);
}

}  // namespace pqbench
