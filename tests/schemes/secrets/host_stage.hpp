#pragma once

#include <functional>

#include "kernels/hw/hw.hpp"

namespace pqbench::test {

/// A stage for the emulator that calls `work` once. It refers to `work`, which must outlast it.
inline Launch host_stage(const std::function<void()>& work) {
  struct Call {
    const std::function<void()>* work;
  };
  const auto entry = [](const void* arguments) {
    if (emulated::hw::grid_thread() == 0) {
      (*static_cast<const Call*>(arguments)->work)();
    }
  };
  return {.name = "host",
          .kernel = {.traits = {.default_block = warp_size}, .host_entry = entry},
          .arguments = pack_arguments(Call{&work}),
          .threads = 1};
}

}  // namespace pqbench::test
