// What the tests of kernels share: the back ends that this machine can run them on.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <functional>

#include "harness/measure/bench.hpp"

namespace pqbench::test {

/// The emulator if it is built, and the GPU if there is one. Skips the test if there is neither.
inline std::vector<Backend> kernel_backends() {
  std::vector<Backend> backends;
#ifdef PQ_HAS_EMULATOR
  backends.push_back(Backend::emulator);
#endif
  if (!describe_gpus().empty()) {
    backends.push_back(Backend::cuda);
  }
  if (backends.empty()) {
    SKIP("there is neither a GPU nor the emulator");
  }
  return backends;
}

/// Every kernel that the flags select must give these records' outputs, or the reference's where a
/// record has none. A GPU too old for a method skips it.
void require_all_pass(const Flags& flags, std::span<const Record> records);

}  // namespace pqbench::test
