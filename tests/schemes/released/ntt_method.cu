// An NTT method as the manual of version 0.1 has it written. Do not bring this file up to date.
#include "kernels/kyber/ntt.hpp"
#include "schemes/mlkem/methods.hpp"

namespace pqbench::PQ_TARGET::kyber {
namespace {

struct Powers {
  std::array<int32_t, 256> of_zeta{};
  std::array<unsigned, 128> exponents{};

  constexpr Powers() {
    for (unsigned i = 0; i < 256; ++i) {
      of_zeta[i] = exact::zeta(static_cast<int>(i));
      exponents[i / 2] = 2 * exact::bit_reverse(i / 2, 7) + 1;
    }
  }
};

/// By the definition, through shared memory.
struct Direct : NttDefaults {
  static constexpr size_t shared_bytes = degree * sizeof(int32_t);
  static constexpr unsigned max_block = 256;
  using Plain = Runs<4>;
  using Transformed = Runs<4>;

  template <Direction direction, Input /*input*/>
  struct Transform {
    template <size_t count>
    PQ_DEVICE void operator()(Polys<count>& polys) const {
      constexpr bool forward = direction == Direction::forward;
      constexpr int32_t scale = forward ? 1 : exact::inverse(128);
      auto& all = hw::warp_shared<std::array<Poly, warp_size>>();
      const auto& [of_zeta, exponents] = hw::table<Powers>;
      PQ_UNROLL_BY(1)
      for (Poly& poly : polys) {
        all[hw::lane()] = poly;
        hw::sync_warp();
        PQ_UNROLL_BY(1)
        for (unsigned slot = 0; slot < lane_coefficients; ++slot) {
          const unsigned to = Plain::pair(slot / 2);
          int32_t sum = 0;
          PQ_UNROLL_BY(1)
          for (unsigned from = 0; from < 128; ++from) {
            const unsigned exponent = forward ? exponents[to] * from : 0 - exponents[from] * to;
            sum += all[from / 4][from % 4 * 2 + slot % 2] * of_zeta[exponent % 256];
          }
          poly[slot] = sum % q * scale % q;
        }
        hw::sync_warp();
      }
    }
  };
};

const Registration registration(Registration::Of::implementations, [](Registry& registry) {
  add_method<Direct>(registry, {.method = "direct", .precision = "int16"});
});

}  // namespace
}  // namespace pqbench::PQ_TARGET::kyber
