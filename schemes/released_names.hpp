// The names that version 0.1 gave a method's author. cmake/forwarding.cmake leads here.
#pragma once

#include "schemes/mlkem/gpu/methods.hpp"
#include "schemes/registry.hpp"

namespace pqbench::PQ_TARGET {

using Poly = Slots;

template <size_t count>
using Polys = SlotArrays<count>;

namespace kyber {

using namespace mlkem;

// NOLINTNEXTLINE(readability-identifier-naming): it was a namespace.
struct exact : Fq {
  static constexpr int bit_reverse(unsigned x, unsigned bits) {
    return PQ_TARGET::bit_reverse(x, bits);
  }
};

template <class Ntt>
void add_bare(Registry& registry, const Variant& variant) {
  add_standalone<Ntt>(registry, variant);
}

}  // namespace kyber
}  // namespace pqbench::PQ_TARGET
