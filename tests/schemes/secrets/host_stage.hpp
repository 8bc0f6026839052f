#pragma once

#include <functional>

#include "runtime/stage.hpp"

namespace pqbench::test {

/// A stage that calls `work` once. It refers to `work`, which must outlast it.
inline Stage host_stage(const std::function<void()>& work) {
  struct Call {
    const std::function<void()>* work;
  };
  const auto call = [](const void* arguments, void* /*stream*/) {
    (*static_cast<const Call*>(arguments)->work)();
  };
  return {.name = "host",
          .kernels = {{.kernel = {.host_call = call}}},
          .arguments = pack_arguments(Call{&work})};
}

}  // namespace pqbench::test
