// Counting allocations. A program that links allocations.cpp has its `operator new` replaced.
#pragma once

#include <cstddef>

namespace pqbench::test {

/// How many the calling thread has made.
size_t allocations();

}  // namespace pqbench::test
