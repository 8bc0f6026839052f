// The arithmetic of one attempt to sign (FIPS 204, algorithm 7), by one warp.
//
// Both c * s1 and c * s2 are small, so s1 + 2^11 * s2 goes through the NTT as one polynomial, and
// one inverse gives both products.
#pragma once

#include "schemes/mldsa/gpu/hints.hpp"
#include "schemes/mldsa/gpu/matrix.hpp"
#include "schemes/mldsa/gpu/rounding.hpp"

namespace pqbench::PQ_TARGET::mldsa {

inline constexpr unsigned s2_shift = 11;

/// Transforms the secrets: k polynomials of s1 and s2, then k of t0. A warp takes each row.
template <Params params, NttMethod Ntt>
struct PrepareSigning {
  static constexpr KernelTraits traits = arithmetic_traits<Ntt, ntt::Exchange>;
  using Args = PrepareArgs;
  using Plain = PlainPoly<typename Ntt::Plain>;

  static constexpr unsigned s_bits = params.s_bits();
  // The products stay apart even for a malformed key, whose fields may hold any value.
  static_assert(params.tau * ((1 << s_bits) - 1 - params.eta) < 1 << (s2_shift - 1));

  static Writes writes(const Args& args) { return {args.transformed, args.drawn}; }

  static PQ_DEVICE void run(const Args& args) {
    const Forward<Ntt> forward(hw::warp_shared<ntt::Exchange>());
    if (hw::grid_thread() == 0) {
      *hw::item<uint32_t>(args.drawn, 0) = 0;
    }
    hw::for_each_by_warp(args.count * params.k, [&](size_t place) {
      const size_t index = place / params.k;
      const unsigned row = place % params.k;
      const auto* sk = hw::item<std::byte>(args.key, index);
      const auto secret = [&](unsigned i) {
        return taken_from(params.eta, unpack_fields<s_bits, Plain>(sk + Params::sk_s_offset +
                                                                   i * packed_bytes(s_bits)));
      };
      const Plain both = map(row < params.l ? secret(row) : Plain{}, secret(params.l + row),
                             [](int32_t s1, int32_t s2) { return s1 + s2 * (1 << s2_shift); });
      const Plain t0 = taken_from(
          1 << (t0_bits - 1),
          unpack_fields<t0_bits, Plain>(sk + params.sk_t0_offset() + row * packed_bytes(t0_bits)));
      auto* transformed = hw::item<std::byte>(args.transformed, index);
      store_words(forward(both), transformed + row * poly_bytes);
      store_words(forward(t0), transformed + (params.k + row) * poly_bytes);
    });
  }
};

/// An item, and the slot that holds one attempt's values.
template <Params params, NttMethod Ntt>
class Attempt {
  using Plain = PlainPoly<typename Ntt::Plain>;
  using Transformed = NttPoly<typename Ntt::Transformed>;
  static constexpr unsigned z_bits = params.z_bits();
  static constexpr unsigned w1_bits = params.w1_bits();
  static constexpr int32_t gamma2 = params.gamma2;

 public:
  using Shared = MatrixProduct<params, Ntt>::Shared;

  PQ_DEVICE Attempt(const SignArgs& args, size_t item, size_t slot, Shared& shared)
      : args_(args), item_(item), slot_(hw::item<std::byte>(args.slots, slot)), shared_(shared) {}

  /// From the masks y, to w = A * y and its high bits.
  PQ_DEVICE void commit() const {
    MatrixProduct<params, Ntt> ay(args_.matrix, item_, shared_,
                                  [&](unsigned i) { return mask(i); });
    PQ_UNROLL_BY(1)
    for (unsigned row = 0; row < params.k; ++row) {
      const auto product = ay.next_row().reduced();
      const Plain w = map(InverseOfProducts<Ntt>(shared_.bench.exchange)(product),
                          [](int32_t x) { return canonical(x); });
      store_words(w, slot_ + Slot(params).w + row * poly_bytes);
      shared_.bench.staging.put(map(w, [](int32_t x) { return decompose<gamma2>(x).high; }))
          .template pack<w1_bits>(slot_ + Slot(params).w1 + row * packed_bytes(w1_bits));
    }
  }

  /// From the challenge's stream. Gives whether the item is done, and its signature written.
  [[nodiscard]] PQ_DEVICE bool respond() const {
    if (hw::uniform(*hw::item<uint8_t>(args_.status, item_)) != 0) {
      for (unsigned i = hw::lane(); i < params.signature_bytes(); i += warp_size) {
        signature()[i] = std::byte{0};
      }
      return true;
    }
    const std::byte* commitment = slot_ + Slot(params).commitment;
    const auto challenge = sample_challenge<params, Plain>(
        shared_.bench, {slot_ + Slot(params).challenge, args_.challenge_bytes}, commitment);
    const Transformed c = Forward<Ntt>(shared_.bench.exchange)(challenge);
    const auto times_c = [&](unsigned secret) {
      const auto s = load_words<Transformed>(hw::item<std::byte>(args_.transformed, item_) +
                                             secret * poly_bytes);
      const Transformed product = ProductSum<Transformed>().add(c, s).reduced();
      return map(InverseOfProducts<Ntt>(shared_.bench.exchange)(product),
                 [](int32_t x) { return centred(x); });
    };
    if (!has_small_norms(times_c) || !write_response(times_c)) {
      return false;
    }
    for (unsigned i = hw::lane(); i < params.commitment_bytes; i += warp_size) {
      signature()[i] = commitment[i];
    }
    return true;
  }

 private:
  [[nodiscard]] PQ_DEVICE std::byte* signature() const {
    return hw::item<std::byte>(args_.signature, item_);
  }

  /// The slot's place for y, which z takes over.
  [[nodiscard]] PQ_DEVICE std::byte* mask_place(unsigned i) const {
    return slot_ + Slot(params).masks + i * packed_bytes(z_bits);
  }

  [[nodiscard]] PQ_DEVICE Plain mask(unsigned i) const {
    return taken_from(params.gamma1, unpack_fields<z_bits, Plain>(mask_place(i)));
  }

  static PQ_DEVICE bool is_rejected(int32_t room) {
    return hw::reveal(Decision::rejection, hw::any(room < 0)) != 0;
  }

  /// Tests z and the low bits of v = w - c * s2 a row at a time, since most attempts fail early. It
  /// leaves z in y's place, and v in w's.
  template <class TimesC>
  [[nodiscard]] PQ_DEVICE bool has_small_norms(TimesC times_c) const {
    PQ_UNROLL_BY(1)
    for (unsigned row = 0; row < params.k; ++row) {
      std::byte* w_place = slot_ + Slot(params).w + row * poly_bytes;
      Plain v = load_words<Plain>(w_place);
      Plain z = row < params.l ? mask(row) : Plain{};
      const Plain both = times_c(row);
      int32_t room = 0;
      PQ_UNROLL
      for (unsigned i = 0; i < lane_coefficients; ++i) {
        const int32_t cs2 = (both.slots[i] + (1 << (s2_shift - 1))) >> s2_shift;
        z.slots[i] += both.slots[i] - cs2 * (1 << s2_shift);
        v.slots[i] = canonical(v.slots[i] - cs2);
        room |= room_below(params.gamma1 - params.beta(), z.slots[i]) |
                room_below(gamma2 - params.beta(), decompose<gamma2>(v.slots[i]).low);
      }
      if (is_rejected(room)) {
        return false;
      }
      store_words(v, w_place);
      if (row < params.l) {
        shared_.bench.staging.put(taken_from(params.gamma1, z))
            .template pack<z_bits>(mask_place(row));
      }
    }
    return true;
  }

  /// Tests c * t0 and the number of hints. Only if they pass does anything reach the signature.
  template <class TimesC>
  [[nodiscard]] PQ_DEVICE bool write_response(TimesC times_c) const {
    uint64_t hints = 0;
    int32_t count = 0;
    int32_t room = 0;
    PQ_UNROLL_BY(1)
    for (unsigned row = 0; row < params.k; ++row) {
      const Plain v = load_words<Plain>(slot_ + Slot(params).w + row * poly_bytes);
      const Plain ct0 = times_c(params.k + row);
      uint32_t bits = 0;
      PQ_UNROLL
      for (unsigned i = 0; i < lane_coefficients; ++i) {
        room |= room_below(gamma2, ct0.slots[i]);
        const uint32_t change = decompose<gamma2>(v.slots[i]).high ^
                                decompose<gamma2>(canonical(v.slots[i] + ct0.slots[i])).high;
        const uint32_t hint = (0 - change) >> 31;
        bits |= hint << i;
        count += static_cast<int32_t>(hint);
      }
      hints |= uint64_t{bits} << lane_coefficients * row;
    }
    if (is_rejected(room | (static_cast<int32_t>(params.omega) - sum_lanes(count).of_all))) {
      return false;
    }
    hints = hw::reveal(Decision::hints, static_cast<uint32_t>(hints)) |
            uint64_t{hw::reveal(Decision::hints, hints >> 32)} << 32;
    write_hints<params, Plain>(hints, shared_.bench.staging, signature() + params.hint_offset());
    const auto* z = reinterpret_cast<const uint32_t*>(mask_place(0));
    std::byte* place = signature() + params.commitment_bytes;
    PQ_UNROLL_BY(5)
    for (unsigned i = hw::lane(); i < params.l * packed_bytes(z_bits) / 4; i += warp_size) {
      const uint32_t word = z[i];
      PQ_UNROLL
      for (unsigned j = 0; j < 4; ++j) {
        place[4 * i + j] = static_cast<std::byte>(word >> 8 * j);
      }
    }
    return true;
  }

  const SignArgs& args_;
  size_t item_;
  std::byte* slot_;
  Shared& shared_;
};

}  // namespace pqbench::PQ_TARGET::mldsa
