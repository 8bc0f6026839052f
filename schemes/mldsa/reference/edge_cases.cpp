#include "schemes/mldsa/reference/edge_cases.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <random>

#include "schemes/common/reference/symmetric.hpp"
#include "schemes/mldsa/reference/sampling.hpp"

namespace pqbench::mldsa::reference {
namespace {

/// A signer with no secret to keep. It chooses its masks, skips the test of the low bits, which no
/// verifier can repeat, and may commit to the high bits that hints of its own choice will give.
class Forger {
 public:
  Forger(const Params& params, const PrivateKey& sk, ByteView coins, const Message& message)
      : params_(params),
        a_hat_(expand_a(params, sk.rho)),
        s1_hat_(ntt(sk.s1)),
        error_hat_(ntt(sk.t0 - sk.s2)),
        mu_(message_representative(sk.tr, message)),
        random_(generator(coins)) {}

  unsigned below(unsigned limit) { return random_() % limit; }

  /// With room for another hint. `flip` has the bits to change in the last byte of c-tilde.
  Signature ordinary(uint8_t flip = 0) {
    for (;;) {
      const Vector y = mask();
      const auto signature = respond(y, commit(y), no_hints(), flip);
      if (signature && count_ones(signature->h) < params_.omega) {
        return *signature;
      }
    }
  }

  /// One coefficient of y is the value, and c s1 is 0 there in 2% to 5% of attempts.
  Signature with_z(int32_t value) {
    const unsigned i = below(params_.l);
    const unsigned j = below(n);
    for (;;) {
      Vector y = mask();
      y[i][j] = residue(value);
      const auto signature = respond(y, commit(y), no_hints());
      if (signature && signature->z[i][j] == y[i][j] && count_ones(signature->h) <= params_.omega) {
        return *signature;
      }
    }
  }

  /// Each attempt adds as many hints of its own as the one before it lacked.
  Signature with_omega_hints() {
    for (int added = 0;;) {
      const Vector y = mask();
      const Vector w = commit(y);
      if (const auto signature = respond(y, w, safe_hints(w, added))) {
        const int lacking = static_cast<int>(params_.omega - count_ones(signature->h));
        if (lacking == 0) {
          return *signature;
        }
        added = std::max(0, added + lacking);
      }
    }
  }

  /// With y = 0, w is as far from a change of its high bits as can be, so the signature needs no
  /// hints but these. Each comes out the right way half of the time.
  std::optional<Signature> with_only(const Vector& hints) {
    const auto signature = respond(Vector(params_.l), Vector(params_.k), hints);
    return signature && signature->h == hints ? signature : std::nullopt;
  }

  [[nodiscard]] Vector no_hints() const { return Vector(params_.k); }

 private:
  static std::mt19937 generator(ByteView coins) {
    std::seed_seq seed(coins.begin(), coins.end());
    return std::mt19937(seed);
  }

  /// Small enough that z stays within its bound.
  Vector mask() {
    const int32_t most = params_.gamma1 - 2 * params_.beta() - 1;
    const auto draw = [&](int32_t /*zero*/) {
      return residue(static_cast<int32_t>(below(2 * most + 1)) - most);
    };
    return each_coefficient(draw, Vector(params_.l));
  }

  [[nodiscard]] Vector commit(const Vector& y) const { return inverse_ntt(a_hat_ * ntt(y)); }

  /// Where the low bits are so far from 0 and from their ends that the verifier's will be alike.
  Vector safe_hints(const Vector& w, int count) {
    Vector hints = no_hints();
    while (count > 0) {
      const unsigned i = below(params_.k);
      const unsigned j = below(n);
      const int32_t low = std::abs(decompose(params_, w[i][j]).low);
      if (std::abs(low - params_.gamma2 / 2) < params_.gamma2 / 8) {
        hints[i][j] = 1;
        --count;
      }
    }
    return hints;
  }

  /// Nothing if no hint leads the verifier to the high bits that were committed to.
  [[nodiscard]] std::optional<Signature> respond(const Vector& y, const Vector& w,
                                                 const Vector& hints, uint8_t flip = 0) const {
    const Vector w1 = use_hint(params_, hints, w);
    Bytes commitment = commitment_hash(params_, mu_, w1);
    commitment.back() ^= flip;
    const Poly c_hat = ntt(sample_in_ball(params_, commitment));
    const Vector w_approx = w + inverse_ntt(c_hat * error_hat_);
    const Vector h = differences(high_bits(params_, w_approx), w1);
    if (use_hint(params_, h, w_approx) != w1) {
      return std::nullopt;
    }
    return Signature{commitment, y + inverse_ntt(c_hat * s1_hat_), h};
  }

  Params params_;
  Matrix a_hat_;
  Vector s1_hat_;
  Vector error_hat_;  ///< Of t0 - s2: the verifier's w is off by c times that.
  Bytes mu_;
  std::mt19937 random_;
};

/// The last bytes of an encoded signature.
struct HintBytes {
  HintBytes(const Params& params, Bytes& signature)
      : positions(ByteSpan(signature).subspan(params.hint_offset(), params.omega)),
        totals(ByteSpan(signature).last(params.k)) {}

  ByteSpan positions;
  ByteSpan totals;
};

/// The last hint is at position 0, and the totals after its polynomial leave it out. So they fall,
/// and yet the padding is zeros from whichever total it is taken to start.
Bytes with_falling_total(const Params& params, Forger& forger) {
  for (;;) {
    const unsigned i = 1 + forger.below(params.k - 2);
    Vector hints = forger.no_hints();
    hints[forger.below(i)][forger.below(n)] = hints[i][0] = 1;
    if (const auto signature = forger.with_only(hints)) {
      Bytes bytes = sig_encode(params, *signature);
      std::ranges::fill(HintBytes(params, bytes).totals.subspan(i + 1), 1);
      return bytes;
    }
  }
}

/// Repeats a position, or swaps it with the next one of its polynomial.
Bytes with_positions_changed(const Params& params, Forger& forger, bool repeats) {
  for (;;) {
    Bytes bytes = sig_encode(params, forger.ordinary());
    const auto [positions, totals] = HintBytes(params, bytes);
    const unsigned at = forger.below(params.omega);
    if (at + 1 >= totals.back() || std::ranges::count(totals, at + 1) > 0) {
      continue;
    }
    if (repeats) {
      std::shift_right(positions.begin() + at, positions.end(), 1);
      positions[at] = positions[at + 1];
      for (uint8_t& total : totals) {
        total += total > at ? 1 : 0;
      }
    } else {
      std::swap(positions[at], positions[at + 1]);
    }
    return bytes;
  }
}

/// With t1 = 0 and z = 0 the verifier's w is 0 whatever c is, so any hints can be committed to.
/// These fill the first polynomial, and an overrun adds one to the last.
Bytes under_zero_key(const Params& params, ByteSpan pk, const Message& message, bool overruns) {
  std::ranges::fill(pk.subspan(seed_bytes), 0);
  Vector h(params.k);
  std::fill_n(h.front().begin(), params.omega, 1);
  Vector committed = h;
  committed.back()[params.omega] = overruns ? 1 : 0;
  const Bytes mu = message_representative(shake256({pk}, hash_bytes), message);
  const Vector w1 = use_hint(params, committed, Vector(params.k));
  Bytes bytes = sig_encode(params, {commitment_hash(params, mu, w1), Vector(params.l), h});
  bytes.back() += overruns ? 1 : 0;
  return bytes;
}

}  // namespace

Bytes sign_edge_case(const Params& params, EdgeCase edge, ByteSpan pk, ByteView sk, ByteView coins,
                     const Message& message) {
  using enum EdgeCase;
  Forger forger(params, sk_decode(params, sk), coins, message);
  const int32_t bound = params.gamma1 - params.beta();
  switch (edge) {
    case total_above_omega:
    case total_of_255: {
      Bytes bytes = sig_encode(params, forger.with_omega_hints());
      bytes.back() = edge == total_of_255 ? 255 : params.omega + 1;
      return bytes;
    }
    case falling_total:
      return with_falling_total(params, forger);
    case repeated_position:
    case unordered_positions:
      return with_positions_changed(params, forger, edge == repeated_position);
    case first_padding_byte:
    case last_padding_byte: {
      Bytes bytes = sig_encode(params, forger.ordinary());
      const auto [positions, totals] = HintBytes(params, bytes);
      (edge == last_padding_byte ? positions.back() : positions[totals.back()]) =
          1U << forger.below(8);
      return bytes;
    }
    case z_at_upper_bound:
    case z_at_lower_bound:
      return sig_encode(params, forger.with_z(edge == z_at_upper_bound ? bound : -bound));
    case z_below_upper_bound:
    case z_above_lower_bound:
      return sig_encode(params, forger.with_z(edge == z_below_upper_bound ? bound - 1 : 1 - bound));
    case last_commitment_byte:
      return sig_encode(params, forger.ordinary(1U << forger.below(8)));
    case omega_hints:
      return sig_encode(params, forger.with_omega_hints());
    case no_hints:
      // Only in ML-DSA-44 can c t0 pass gamma2, for about one message in ten million.
      return sig_encode(params, forger.with_only(forger.no_hints()).value_or(forger.ordinary()));
    case positions_overrun:
    case hints_on_zero:
      break;
  }
  return under_zero_key(params, pk, message, edge == positions_overrun);
}

}  // namespace pqbench::mldsa::reference
