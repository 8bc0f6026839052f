// Following secrets through the emulator. Memcheck reports a branch or an address that depends on
// undefined memory, so secrets are marked as undefined.
#pragma once

#include <string>
#include <vector>

#include "harness/check/dataset.hpp"
#include "harness/select/implementations.hpp"
#include "harness/select/settings.hpp"

namespace pqbench::test {

/// A small batch of one workload, and all of it that an onlooker may know.
struct Exchange {
  explicit Exchange(const Workload& workload);

  Dataset data;
  std::vector<Bytes> public_strings;  ///< Each item's public key and ciphertext.
};

/// Runs an emulator's implementation under Valgrind, and gives what is wrong with it, if anything.
/// One that has no latency path passes on it at once.
std::vector<std::string> find_leaks(const Implementation& implementation, const Exchange& exchange,
                                    Path path);

}  // namespace pqbench::test
