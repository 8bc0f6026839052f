#include "tests/allocations.hpp"

#include <cstdlib>
#include <new>

namespace {

thread_local size_t made = 0;

}  // namespace

size_t pqbench::test::allocations() { return made; }

void* operator new(size_t bytes) {
  ++made;
  void* memory = std::malloc(bytes);
  return memory != nullptr ? memory : throw std::bad_alloc();
}

// Inlined, they look to GCC like a `free` of what `new` gave.
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*bytes*/) noexcept {
  std::free(memory);
}
