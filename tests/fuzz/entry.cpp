#include <cstdint>

#include "base/errors.hpp"
#include "tests/fuzz/target.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    pqbench::fuzz::read({data, data + size});
  } catch (const pqbench::UsageError& error) {
    pqbench::fuzz::require(*error.what() != '\0', "a refusal gives a cause");
  }
  return 0;
}
