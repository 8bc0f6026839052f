// DPCrypto's algorithm 6 as printed, beside the faster methods of negacyclic.hpp. A lane stands for
// four neighbours among its 128 threads, each of which makes one even coefficient and one odd. They
// read the same packed words a step apart, so the lane keeps those in registers.
#pragma once

#include "kernels/product/negacyclic.hpp"

namespace pqbench::PQ_TARGET::negacyclic {

struct Dp2aPacked {
  static constexpr Unit unit = Unit::dp2a;
  static constexpr unsigned min_architecture = 75;
  static constexpr unsigned max_block(unsigned /*rows*/) { return 512; }
  using Layout = Runs<4>;

  template <size_t rows>
  struct Shared {
    /// The paper's A1 and A2. Word d is (a[2d + 1], a[2d]) in one, and (a[2d], a[2d - 1]) in the
    /// other.
    std::array<Quad, warp_size> a1;
    std::array<Quad, warp_size> a2;
    /// Each pair (x, y) of the secret, as the bytes x, y, -x, -y.
    std::array<Quad, warp_size> secret;
  };

  template <size_t rows, class Column>
  static PQ_DEVICE void accumulate(Shared<rows>& shared, const Slots& secret, Column column,
                                   SlotArrays<rows>& sums) {
    Quad signed_pairs;
    PQ_UNROLL
    for (unsigned r = 0; r < lane_pairs; ++r) {
      const int32_t x = secret[2 * r];
      const int32_t y = secret[2 * r + 1];
      signed_pairs.word[r] = pack_bytes(std::array{x, y, -x, -y}.data());
    }
    shared.secret[hw::lane()] = signed_pairs;
    PQ_UNROLL
    for (unsigned row = 0; row < rows; ++row) {
      pack(column(row), shared.a1[hw::lane()], shared.a2[hw::lane()]);
      hw::sync_warp();
      add_product(shared, sums[row]);
      hw::sync_warp();
    }
  }

 private:
  static PQ_DEVICE void pack(const Slots& a, Quad& a1, Quad& a2) {
    const uint32_t before =
        hw::gather<1>({static_cast<uint32_t>(a.back())}, {(hw::lane() - 1) % warp_size})[0];
    const auto word = [&](unsigned i) {
      return hw::pick_bytes(a[i], i == 0 ? before : a[(i - 1) % lane_coefficients], 0x5410);
    };
    a1 = {word(1), word(3), word(5), word(7)};
    a2 = {word(0), word(2), word(4), word(6)};
  }

  /// Step i = 4 * quad + d of thread 4 * lane + r reads word thread - i. It subtracts if i is past
  /// the thread, and on the diagonal the even coefficient takes x and -y.
  template <class Shared>
  static PQ_DEVICE void add_product(const Shared& shared, Slots& sums) {
    const unsigned lane = hw::lane();
    Quad a1 = shared.a1[lane];
    Quad a2 = shared.a2[lane];
    PQ_UNROLL_BY(4)
    for (unsigned quad = 0; quad < warp_size; ++quad) {
      const Quad earlier_a1 = shared.a1[(lane - quad - 1) % warp_size];
      const Quad earlier_a2 = shared.a2[(lane - quad - 1) % warp_size];
      const Quad secret = shared.secret[quad];
      const uint32_t before = quad > lane ? 0x32 : 0x10;
      const uint32_t past = quad >= lane ? 0x32 : 0x10;
      const uint32_t diagonal = quad == lane ? 0x30 : before;
      PQ_UNROLL
      for (unsigned d = 0; d < lane_pairs; ++d) {
        const auto signs = [&](uint32_t choice) {
          return hw::pick_bytes(secret.word[d], 0, choice);
        };
        PQ_UNROLL
        for (unsigned r = 0; r < lane_pairs; ++r) {
          const unsigned place = (r - d) % lane_pairs;
          sums[2 * r] = hw::dp2a<0>((d > r ? earlier_a2 : a2).word[place],
                                    signs(d > r    ? past
                                          : d == r ? diagonal
                                                   : before),
                                    sums[2 * r]);
          sums[2 * r + 1] = hw::dp2a<0>((d > r ? earlier_a1 : a1).word[place],
                                        signs(d > r ? past : before), sums[2 * r + 1]);
        }
      }
      a1 = earlier_a1;
      a2 = earlier_a2;
    }
  }
};

}  // namespace pqbench::PQ_TARGET::negacyclic
