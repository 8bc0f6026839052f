// Following secrets through the emulator. Memcheck reports a branch or an address that depends on
// undefined memory, so secrets are marked as undefined.
#pragma once

#include <string>
#include <vector>

#include "harness/dataset.hpp"
#include "schemes/implementation.hpp"

namespace pqbench::test {

/// A small batch of one workload, and all of it that an onlooker may know.
struct Exchange {
  explicit Exchange(const Workload& workload);

  Dataset data;
  std::vector<Bytes> public_strings;  ///< Each item's public key and ciphertext.
};

/// Runs an emulator's implementation under Valgrind, and gives what is wrong with it, if anything.
std::vector<std::string> find_leaks(const Implementation& implementation, const Exchange& exchange);

}  // namespace pqbench::test
