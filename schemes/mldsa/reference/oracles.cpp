// The oracles of ML-DSA's keygen, sign and verify.
#include <cmath>

#include "schemes/common/reference/signature_oracles.hpp"
#include "schemes/mldsa/reference/edge_cases.hpp"

namespace pqbench::mldsa {
namespace {

/// Of each parameter set, over 100,000 signatures: they are right to 0.03. FIPS 204's 4.25, 5.1 and
/// 3.85 are estimates.
constexpr std::array<double, parameter_sets.size()> mean_attempts{4.36, 5.13, 3.90};

/// With this xi, one of ML-DSA-65's secret polynomials needs a third SHAKE block. It is the first
/// of the little-endian numbers that do, which are about one in 14,000.
Bytes third_block_seed() {
  Bytes xi{79, 39};
  xi.resize(seed_bytes);
  return xi;
}

/// Counts of Keccak permutations, with five SHAKE128 blocks a matrix entry, and of multiply-adds.
class Costs {
 public:
  Costs(const Params& params, double attempts)
      : params_(params), k_(params.k), l_(params.l), attempts_(attempts) {}

  /// A secret polynomial takes at least one block if eta is 2, and two if it is 4.
  [[nodiscard]] Cost keygen() const {
    return {1 + matrix() + (l_ + k_) * params_.eta / 2 + key_hash(), arithmetic(l_ + k_, k_ * l_)};
  }

  /// Every attempt commits. Only the last must multiply all of the key by c.
  [[nodiscard]] Cost sign(bool shares_key, size_t message_bytes) const {
    const unsigned masks = l_ * sponge_permutations(rate, 0, packed_bytes(params_.z_bits()));
    const unsigned key_polys = l_ + 2 * k_;
    return {.keccak_permutations = (shares_key ? 0 : matrix()) + mu(message_bytes) + 1 +
                                   in_all_attempts(masks + commitment() + 1),
            .multiply_adds = arithmetic(shares_key ? key_polys : 2 * key_polys, key_polys) +
                             in_all_attempts(arithmetic(l_ + k_ + 1, k_ * l_)),
            .mean_attempts = attempts_};
  }

  [[nodiscard]] Cost verify(bool shares_key, size_t message_bytes) const {
    return {(shares_key ? 0 : matrix() + key_hash()) + mu(message_bytes) + 1 + commitment(),
            arithmetic(l_ + 1 + k_ + (shares_key ? 0 : k_), k_ * l_ + k_)};
  }

 private:
  static constexpr size_t rate = 136;

  static unsigned arithmetic(unsigned ntts, unsigned products) {
    return ntts * reference::transform_multiplications +
           products * reference::product_multiplications;
  }
  static unsigned mu(size_t message_bytes) {
    return sponge_permutations(rate, hash_bytes + 2 + message_bytes);
  }
  [[nodiscard]] unsigned matrix() const { return 5 * k_ * l_; }
  [[nodiscard]] unsigned key_hash() const { return sponge_permutations(rate, params_.pk_bytes()); }
  [[nodiscard]] unsigned commitment() const {
    return sponge_permutations(rate, hash_bytes + k_ * packed_bytes(params_.w1_bits()));
  }
  [[nodiscard]] unsigned in_all_attempts(unsigned each) const {
    return std::lround(attempts_ * each);
  }

  Params params_;
  unsigned k_;
  unsigned l_;
  double attempts_;
};

std::vector<UnusualSignature> edge_cases(const Params& params) {
  std::vector<UnusualSignature> cases;
  for (size_t i = 0; i < reference::edge_case_count; ++i) {
    const auto edge = static_cast<reference::EdgeCase>(i);
    cases.push_back({std::bind_front(reference::sign_edge_case, params, edge), changes_key(edge)});
  }
  return cases;
}

SignatureReference describe(const ParameterSet& params, double attempts) {
  const Costs costs(params, attempts);
  return {.scheme = params.name,
          .kat = {.revision = "FIPS 204", .keygen_draws = {seed_bytes}, .sign_draws = {seed_bytes}},
          .keygen = std::bind_front(reference::keygen, params),
          .sign = std::bind_front(reference::sign, params),
          .verify =
              [params](ByteView pk, const Message& message, ByteView signature) {
                return reference::failed_checks(params, pk, message, signature).empty();
              },
          .keygen_cost = costs.keygen(),
          .sign_cost = std::bind_front(&Costs::sign, costs),
          .verify_cost = std::bind_front(&Costs::verify, costs),
          .keygen_effort = {.cpu_batch = 32, .checking_batch = 35, .emulated_answers = 4},
          .sign_effort = {.cpu_batch = 16, .checking_batch = 19, .emulated_answers = 3},
          .verify_effort = {.cpu_batch = 64, .checking_batch = 35, .emulated_answers = 4},
          .unusual_keygen_coins =
              params.eta == 4 ? std::vector<Bytes>{third_block_seed()} : std::vector<Bytes>(),
          .unusual_signatures = edge_cases(params)};
}

const OracleRegistration registration([](Oracles& oracles) {
  for (size_t i = 0; i < parameter_sets.size(); ++i) {
    add_signature_oracles(oracles, describe(parameter_sets[i], mean_attempts[i]));
  }
});

}  // namespace
}  // namespace pqbench::mldsa
