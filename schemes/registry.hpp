// A forwarding header, for kernels that were written for version 0.1. New ones include
// runtime/catalogue.hpp and runtime/launch.hpp.
#pragma once

#include "runtime/catalogue.hpp"
#include "runtime/launch.hpp"
#include "schemes/fields.hpp"

namespace pqbench {

using Launch = Stage;

struct Registration : KernelRegistration {
  enum class Of : uint8_t { implementations };

  Registration(Of /*what*/, void (*add)(Registry&), int /*position*/ = 0) noexcept
      : KernelRegistration(add) {}
};

/// These two have no effect: stages overlap where their kernels' `writes` allow, and otherwise run
/// in the order of the list, which is right for any program that was right with its branches.
inline Stage on_branch(unsigned /*branch*/, Stage stage) { return stage; }
inline Stage joining(Stage stage) { return stage; }

}  // namespace pqbench
