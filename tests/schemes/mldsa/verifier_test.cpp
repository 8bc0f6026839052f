// The pools of ML-DSA's verify hold a signature at the edge of each check. Every implementation is
// run on them, so here it is enough to show that they are what they claim to be.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "schemes/common/reference/symmetric.hpp"
#include "schemes/common/reference/workloads.hpp"
#include "schemes/mldsa/reference/edge_cases.hpp"
#include "schemes/mldsa/reference/sampling.hpp"

namespace pqbench::mldsa::reference {
namespace {

using Checks = std::vector<Check>;

struct Item {
  Item(const Params& params, const Oracle& oracle, uint64_t seed, size_t index)
      : record(oracle.make_input(seed, index)),
        failed(failed_checks(params, record[field::pk], Message::of(record),
                             record[field::signature])) {
    Checks of_hint;
    signature = sig_decode(params, record[field::signature], of_hint);
  }

  [[nodiscard]] bool has_z(int32_t value) const {
    return infinity_norm(signature.z) == std::abs(value) &&
           std::ranges::any_of(
               signature.z, [&](const Poly& z) { return std::ranges::count(z, residue(value)); });
  }

  Record record;
  Checks failed;
  Signature signature;
};

size_t index_of(EdgeCase edge) { return 2 * static_cast<size_t>(edge) + 1; }

template <class Test>
void for_each_pool(Test test) {
  size_t pools = 0;
  for (const ParameterSet& params : parameter_sets) {
    for (const Workload& workload : all_workloads()) {
      if (workload.spec.scheme == params.name && workload.spec.op == "verify") {
        CAPTURE(params.name, workload.spec.shares_key());
        test(params, workload);
        ++pools;
      }
    }
  }
  CHECK(pools == 6);
}

TEST_CASE("each bad signature of a checking batch fails its own check and no other", "[mldsa]") {
  for_each_pool([](const Params& params, const Workload& workload) {
    using enum EdgeCase;
    REQUIRE(index_of(hints_on_zero) < workload.oracle.effort.checking_batch);
    const int32_t bound = params.gamma1 - params.beta();
    for (const uint64_t seed : {0, 1, 2}) {
      const auto failing = [&](EdgeCase edge, const Checks& checks) {
        const Item item(params, workload.oracle, seed, index_of(edge));
        CAPTURE(seed, edge);
        CHECK(item.failed == checks);
        CHECK(expected_outputs(workload, item.record)[field::verify_status][0] == checks.size());
        return item;
      };
      CHECK(
          failing(total_above_omega, {Check::total_within_omega}).record[field::signature].back() ==
          params.omega + 1);
      CHECK(failing(total_of_255, {Check::total_within_omega}).record[field::signature].back() ==
            255);
      failing(falling_total, {Check::totals_rise});
      const Item repeated = failing(repeated_position, {Check::positions_rise});
      CHECK(count_ones(repeated.signature.h) + 1 == repeated.record.at(field::signature).back());
      const Item unordered = failing(unordered_positions, {Check::positions_rise});
      CHECK(count_ones(unordered.signature.h) == unordered.record.at(field::signature).back());
      failing(first_padding_byte, {Check::zero_padding});
      failing(last_padding_byte, {Check::zero_padding});
      CHECK(failing(z_at_upper_bound, {Check::z_norm}).has_z(bound));
      CHECK(failing(z_at_lower_bound, {Check::z_norm}).has_z(-bound));
      failing(last_commitment_byte, {Check::commitment});

      CHECK(failing(z_below_upper_bound, {}).has_z(bound - 1));
      CHECK(failing(z_above_lower_bound, {}).has_z(1 - bound));
      CHECK(count_ones(failing(omega_hints, {}).signature.h) == params.omega);
      CHECK(count_ones(failing(no_hints, {}).signature.h) == 0);
      CHECK((infinity_norm(failing(hints_on_zero, {}).signature.z) == 0) ==
            !workload.spec.shares_key());
    }
  });
}

/// What a verifier compares with c-tilde, once it has read these hints.
Bytes recomputed_commitment(const Params& params, const Item& item, const Vector& h) {
  const Bytes& pk = item.record.at(field::pk);
  const auto [rho, t1] = pk_decode(pk);
  const Vector t = each_coefficient([](int32_t x) { return x << t0_bits; }, t1);
  const Poly c = sample_in_ball(params, item.signature.commitment);
  const Vector w = inverse_ntt(expand_a(params, rho) * ntt(item.signature.z) - ntt(c) * ntt(t));
  const Bytes mu = message_representative(shake256({pk}, hash_bytes), Message::of(item.record));
  return commitment_hash(params, mu, use_hint(params, h, w));
}

TEST_CASE("a verifier that skipped the last byte of c-tilde would accept a bad one", "[mldsa]") {
  for_each_pool([](const Params& params, const Workload& workload) {
    const Item item(params, workload.oracle, 0, index_of(EdgeCase::last_commitment_byte));
    const Bytes commitment = recomputed_commitment(params, item, item.signature.h);
    CHECK(std::ranges::mismatch(commitment, item.signature.commitment).in1 == commitment.end() - 1);
  });
}

TEST_CASE("a verifier that read positions past omega would accept a bad signature", "[mldsa]") {
  for (const ParameterSet& params : parameter_sets) {
    const Item item(params, find_workload(params.name, "verify").oracle, 0,
                    index_of(EdgeCase::positions_overrun));
    CHECK(item.failed.at(0) == Check::total_within_omega);
    const ByteView y = ByteView(item.record.at(field::signature)).subspan(params.hint_offset());
    Vector h(params.k);
    for (unsigned i = 0, index = 0; i < params.k; ++i) {
      for (; index < y[params.omega + i]; ++index) {
        h[i][y[index]] = 1;
      }
    }
    CHECK(recomputed_commitment(params, item, h) == item.signature.commitment);
  }
}

TEST_CASE("the rest of a pool is valid, and a shared key is the same throughout", "[mldsa]") {
  for_each_pool([](const Params& params, const Workload& workload) {
    const Bytes first_key = workload.oracle.make_input(4, 0)[field::pk];
    size_t refused = 0;
    for (size_t index = 256; index < 256 + 40; ++index) {
      const Item item(params, workload.oracle, 4, index);
      refused += item.failed.empty() ? 0 : 1;
      CHECK((item.record.at(field::pk) == first_key) == workload.spec.shares_key());
    }
    CHECK(refused == (workload.spec.shares_key() ? 10 : 11));
  });
}

TEST_CASE("a message that may not be signed is refused, though its signature is right", "[mldsa]") {
  const Workload& usual = find_workload("ml-dsa-44", "verify");
  const Workload mixed{usual.spec, usual.oracle.for_messages(std::nullopt)};
  size_t refused = 0;
  for (size_t index = 0; index < 48; ++index) {
    const Item item(parameter_sets[0], mixed.oracle, 0, index);
    const uint8_t status = expected_outputs(mixed, item.record)[field::verify_status][0];
    CHECK(item.failed.empty());
    CHECK(status == (Message::of(item.record).is_signable() ? 0 : 1));
    refused += status;
  }
  CHECK(refused == 9);
}

}  // namespace
}  // namespace pqbench::mldsa::reference
