// The arithmetic of one attempt to sign (FIPS 204, algorithm 7), by one warp.
//
// Each half of it multiplies a matrix by a vector: A by y, and then the column of secrets by c. So
// one loop serves both, with one copy of each NTT. An SM's warps are all at different places in
// the signing kernel, and they starve unless its loop about fits the instruction cache.
#pragma once

#include "schemes/mldsa/gpu/hints.hpp"
#include "schemes/mldsa/gpu/rounding.hpp"
#include "schemes/mldsa/gpu/signing_key.hpp"

namespace pqbench::PQ_TARGET::mldsa {

enum class Half : uint8_t {
  commit,   ///< From the masks y, to w = A * y as its high and low bits.
  respond,  ///< From the challenge's stream, to a signature or a rejection.
};

/// An item, and the slot that holds one attempt's values.
template <Params params, NttMethod Ntt>
class Attempt {
  using Plain = PlainPoly<typename Ntt::Plain>;
  static constexpr unsigned z_bits = params.z_bits();
  static constexpr unsigned w1_bits = params.w1_bits();
  static constexpr int32_t gamma2 = params.gamma2;

 public:
  struct Shared {
    Workbench bench;
    /// The NTT of y; or that of c, and then each row's c * (s1 + 2^11 * s2).
    std::array<Parked, std::max(params.l, 1 + params.k)> polys;
  };

  PQ_DEVICE Attempt(const SignArgs& args, size_t item, size_t slot, Shared& shared)
      : args_(args), item_(item), slot_(slot), shared_(shared) {}

  /// Gives whether the item is done, and its signature written. The norms are tested a row at a
  /// time, since most attempts fail early.
  [[nodiscard]] PQ_DEVICE bool run(Half half) {
    const bool commits = half == Half::commit;
    if (commits) {
      prefetch<params.l * packed_bytes(z_bits)>(Slot(params).masks);
      copy_mu();
    } else if (is_refused()) {
      return true;
    }
    const Matrix matrix = commits ? Matrix::of(args_.matrix, item_, params)
                                  : Matrix{hw::item<std::byte>(args_.secrets, item_), entry_bytes,
                                           2 * params.k, 1, args_.secrets.stride == 0};
    const MatrixProduct<params, Ntt> product(
        matrix, shared_.bench, shared_.polys.data(),
        [&](unsigned i) { return commits ? mask(i) : challenge(); });
    PQ_UNROLL_BY(1)
    for (unsigned row = 0; row < matrix.rows; ++row) {
      if (!commits && row < params.k) {
        prefetch<poly_bytes>(Slot(params).w + row * poly_bytes);
        prefetch<packed_bytes(z_bits)>(Slot(params).masks + row * packed_bytes(z_bits));
      }
      const auto sum = product.row(row).reduced();
      const Plain poly = map(InverseOfProducts<Ntt>(shared_.bench.exchange)(sum),
                             [](int32_t x) { return centred(x); });
      if (commits) {
        store_commitment(row, poly);
      } else if (row >= params.k) {
        make_hints(row - params.k, poly);
      } else if (!has_small_norms(row, poly)) {
        return false;
      }
    }
    if (commits || is_rejected(room_ | room_for_hints())) {
      return false;
    }
    write_signature();
    return true;
  }

 private:
  [[nodiscard]] PQ_DEVICE std::byte* in_slot(size_t offset) const {
    return hw::item<std::byte>(args_.slots, slot_) + offset;
  }

  template <size_t bytes>
  PQ_DEVICE void prefetch(size_t offset) const {
    hw::prefetched_item<bytes>(args_.slots.from(offset), slot_);
  }

  [[nodiscard]] PQ_DEVICE std::byte* signature() const {
    return hw::item<std::byte>(args_.signature, item_);
  }

  /// The sponge then reads mu || w1 as one string.
  PQ_DEVICE void copy_mu() const {
    if (const unsigned lane = hw::lane(); lane < hash_bytes / sizeof(keccak::Word)) {
      reinterpret_cast<keccak::Word*>(in_slot(Slot(params).mu))[lane] =
          hw::item<keccak::Word>(args_.mu, item_)[lane];
    }
  }

  /// An item that is not signable gets a signature of zeros.
  [[nodiscard]] PQ_DEVICE bool is_refused() const {
    prefetch<Reserve().challenge>(Slot(params).challenge);
    if (hw::uniform(*hw::item<uint8_t>(args_.status, item_)) == 0) {
      return false;
    }
    PQ_UNROLL_BY(1)
    for (unsigned i = hw::lane(); i < params.signature_bytes(); i += warp_size) {
      signature()[i] = std::byte{0};
    }
    return true;
  }

  [[nodiscard]] PQ_DEVICE Plain mask(unsigned i) const {
    return taken_from(params.gamma1, unpack_fields<z_bits, Plain>(
                                         in_slot(Slot(params).masks + i * packed_bytes(z_bits))));
  }

  [[nodiscard]] PQ_DEVICE Plain challenge() const {
    return sample_challenge<params, Plain>(shared_.bench,
                                           {in_slot(Slot(params).challenge), args_.challenge_bytes},
                                           in_slot(Slot(params).commitment));
  }

  /// A word of w in the slot has the low bits above the high ones.
  PQ_DEVICE void store_commitment(unsigned row, const Plain& w) const {
    Plain words;
    Plain w1;
    PQ_UNROLL
    for (unsigned i = 0; i < lane_coefficients; ++i) {
      const auto [high, low] = decompose<gamma2>(positive(w.slots[i]));
      w1.slots[i] = high;
      words.slots[i] = low * (1 << w1_bits) + high;
    }
    store_words(words, in_slot(Slot(params).w + row * poly_bytes));
    shared_.bench.staging.put(w1).template pack<w1_bits>(
        in_slot(Slot(params).w1 + row * packed_bytes(w1_bits)));
  }

  [[nodiscard]] PQ_DEVICE Plain load_commitment(unsigned row) const {
    return load_words<Plain>(in_slot(Slot(params).w + row * poly_bytes));
  }

  static PQ_DEVICE int32_t cs2_of(int32_t both) {
    return (both + (1 << (s2_shift - 1))) >> s2_shift;
  }

  static PQ_DEVICE int32_t cs1_of(int32_t both) { return both - cs2_of(both) * (1 << s2_shift); }

  static PQ_DEVICE bool is_rejected(int32_t room) {
    return hw::reveal(Decision::rejection, hw::any(room < 0)) != 0;
  }

  /// Tests z, and w0 - c * s2. As |c * s2| <= beta, that passes just when r0 does, and is then r0.
  [[nodiscard]] PQ_DEVICE bool has_small_norms(unsigned row, const Plain& both) const {
    const Plain w = load_commitment(row);
    const Plain y = row < params.l ? mask(row) : Plain{};
    int32_t room = 0;
    PQ_UNROLL
    for (unsigned i = 0; i < lane_coefficients; ++i) {
      room |= room_below(params.gamma1 - params.beta(), y.slots[i] + cs1_of(both.slots[i])) |
              room_below(gamma2 - params.beta(), (w.slots[i] >> w1_bits) - cs2_of(both.slots[i]));
    }
    shared_.polys[1 + row].put(both);
    return !is_rejected(room);
  }

  PQ_DEVICE void make_hints(unsigned row, const Plain& ct0) {
    const Plain w = load_commitment(row);
    const auto both = shared_.polys[1 + row].template get<Plain>();
    uint32_t bits = 0;
    PQ_UNROLL
    for (unsigned i = 0; i < lane_coefficients; ++i) {
      room_ |= room_below(gamma2, ct0.slots[i]);
      const int32_t low = (w.slots[i] >> w1_bits) - cs2_of(both.slots[i]) + ct0.slots[i];
      bits |= make_hint<gamma2>({w.slots[i] & ((1 << w1_bits) - 1), low}) << i;
    }
    hints_ |= uint64_t{bits} << lane_coefficients * row;
  }

  [[nodiscard]] PQ_DEVICE int32_t room_for_hints() const {
    const int32_t mine =
        hw::count_ones(static_cast<uint32_t>(hints_)) + hw::count_ones(hints_ >> 32);
    return static_cast<int32_t>(params.omega) - sum_lanes(mine).of_all;
  }

  /// Nothing reaches the signature before every test has passed.
  PQ_DEVICE void write_signature() const {
    const uint64_t hints = hw::reveal(Decision::hints, static_cast<uint32_t>(hints_)) |
                           uint64_t{hw::reveal(Decision::hints, hints_ >> 32)} << 32;
    Staging& staging = shared_.bench.staging;
    write_hints<params, Plain>(hints, staging, signature() + params.hint_offset());
    PQ_UNROLL_BY(1)
    for (unsigned i = 0; i < params.l; ++i) {
      const Plain z = map(mask(i), shared_.polys[1 + i].template get<Plain>(),
                          [](int32_t y, int32_t both) { return y + cs1_of(both); });
      staging.put(taken_from(params.gamma1, z))
          .template pack_unaligned<z_bits>(signature() + params.commitment_bytes +
                                           i * packed_bytes(z_bits));
    }
    PQ_UNROLL_BY(1)
    for (unsigned i = hw::lane(); i < params.commitment_bytes; i += warp_size) {
      signature()[i] = in_slot(Slot(params).commitment)[i];
    }
  }

  const SignArgs& args_;
  size_t item_;
  size_t slot_;
  Shared& shared_;
  int32_t room_ = 0;    ///< Negative once c * t0 is too large.
  uint64_t hints_ = 0;  ///< As `write_hints` takes them.
};

}  // namespace pqbench::PQ_TARGET::mldsa
