// ML-DSA's reference, its costs, and the pools of keygen and sign.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <set>

#include "base/parallel.hpp"
#include "schemes/common/reference/balanced_draws.hpp"
#include "schemes/common/reference/operands.hpp"
#include "schemes/common/reference/symmetric.hpp"
#include "schemes/mldsa/reference/dsa.hpp"

namespace pqbench::mldsa {
namespace {

using reference::n;
using reference::q;

const Workload& with_shared_key(std::string_view scheme, std::string_view op) {
  return *std::ranges::find_if(all_workloads(), [&](const Workload& workload) {
    return workload.spec.scheme == scheme && workload.spec.op == op && workload.spec.shares_key();
  });
}

std::vector<unsigned> attempts_of_pool(const Params& params, const Oracle& oracle, size_t count) {
  std::vector<unsigned> attempts(count);
  parallel_for(count, [&](size_t index) {
    const Record item = oracle.make_input(7, index);
    Bytes signature(params.signature_bytes());
    attempts[index] = reference::sign(params, item.at(field::sk), item.at(field::sign_coins),
                                      Message::of(item), signature);
  });
  return attempts;
}

/// Gives the mean of the whole pool.
double require_balanced(const std::vector<unsigned>& attempts, double mean) {
  double total = 0;
  double due = 0;
  for (const unsigned item : attempts) {
    total += item;
    due += mean;
    REQUIRE(std::abs(total - due) <= std::max(0.5, 0.05 * due) + 1e-6);
  }
  return total / static_cast<double>(attempts.size());
}

TEST_CASE("ML-DSA's transforms are those of the definition, on extreme inputs too", "[mldsa]") {
  const OperandFormat residues{4, 0, q - 1};
  std::set<int32_t> values;
  for (size_t index = 0; index < 24; ++index) {
    const Bytes input = find_workload("ml-dsa-44", "ntt").oracle.make_input(0, index)[field::input];
    reference::Poly w;
    for (size_t i = 0; i < n; ++i) {
      values.insert(w[i] = residues.read(input, i));
    }
    CHECK(reference::ntt(w) == reference::ntt_by_definition(w));
    CHECK(reference::inverse_ntt(w) == reference::inverse_ntt_by_definition(w));
    CHECK(reference::inverse_ntt(reference::ntt(w)) == w);
  }
  CHECK(*values.begin() == 0);
  CHECK(*values.rbegin() == q - 1);
  CHECK(*std::next(values.rbegin()) > q - q / 100);
}

TEST_CASE("Decompose splits every residue as the standard defines it", "[mldsa]") {
  for (const Params& params : {parameter_sets[0], parameter_sets[1]}) {
    size_t wrong = 0;
    for (int32_t r = 0; r < q; ++r) {
      int32_t low = r % (2 * params.gamma2);
      low -= low > params.gamma2 ? 2 * params.gamma2 : 0;
      const bool wraps = r - low == q - 1;
      const reference::Decomposed parts = reference::decompose(params, r);
      wrong += parts.low != (wraps ? low - 1 : low) ||
               parts.high != (wraps ? 0 : (r - low) / (2 * params.gamma2));
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a checking batch of ML-DSA-65's keygen has a seed that needs a third block", "[mldsa]") {
  const Params& params = parameter_sets[1];
  const Bytes xi =
      find_workload("ml-dsa-65", "keygen").oracle.make_input(3, 1)[field::keygen_coins];
  const Bytes seeds = shake256({xi, Bytes{6, 5}}, seed_bytes + hash_bytes);
  size_t fewest_kept = SIZE_MAX;
  for (unsigned r = 0; r < params.l + params.k; ++r) {
    const Bytes nonce{static_cast<uint8_t>(r), 0};
    size_t kept = 0;
    for (const uint8_t byte : shake256({ByteView(seeds).last(hash_bytes), nonce}, 2 * 136)) {
      kept += (byte % 16 < 9 ? 1 : 0) + (byte / 16 < 9 ? 1 : 0);
    }
    fewest_kept = std::min(fewest_kept, kept);
  }
  CHECK(fewest_kept < n);
}

TEST_CASE("ML-DSA's Keccak counts follow the key, the message and the attempts", "[mldsa]") {
  using Counts = std::vector<unsigned>;
  const auto counts = [](const char* scheme) {
    return Counts{*find_workload(scheme, "keygen").oracle.cost.keccak_permutations,
                  *find_workload(scheme, "sign").oracle.cost.keccak_permutations,
                  *find_workload(scheme, "verify").oracle.cost.keccak_permutations,
                  *with_shared_key(scheme, "sign").oracle.cost.keccak_permutations,
                  *with_shared_key(scheme, "verify").oracle.cost.keccak_permutations};
  };
  CHECK(counts("ml-dsa-44") == Counts{99, 204, 99, 124, 9});
  CHECK(counts("ml-dsa-65") == Counts{188, 321, 174, 171, 9});
  CHECK(counts("ml-dsa-87") == Counts{316, 458, 311, 178, 11});
  const Oracle& verify = find_workload("ml-dsa-65", "verify").oracle;
  CHECK(verify.for_messages(69).cost.keccak_permutations == 174);
  CHECK(verify.for_messages(70).cost.keccak_permutations == 175);
  CHECK(verify.for_messages(65536).cost.keccak_permutations == 174 + 482);
}

TEST_CASE("every prefix of a signing pool takes about the true mean of attempts", "[mldsa]") {
  for (const ParameterSet& params : parameter_sets) {
    CAPTURE(params.name);
    const Oracle& distinct = find_workload(params.name, "sign").oracle;
    const double mean = *distinct.cost.mean_attempts;
    require_balanced(attempts_of_pool(params, distinct, 64), mean);
    const Oracle shared = with_shared_key(params.name, "sign").oracle.for_messages(100);
    require_balanced(attempts_of_pool(params, shared, 32), mean);
    CHECK(shared.make_input(7, 0)[field::sk] == shared.make_input(7, 9)[field::sk]);
    CHECK(shared.make_input(7, 9)[field::message].size() == 100);
  }
}

TEST_CASE("ML-DSA-44's whole signing pool has the true mean, from draws that have it", "[mldsa]") {
  const Oracle& oracle = find_workload("ml-dsa-44", "sign").oracle;
  const auto attempts = attempts_of_pool(parameter_sets[0], oracle, oracle.effort.pool);
  CHECK(std::abs(require_balanced(attempts, 4.36) / 4.36 - 1) < 0.01);
  CHECK(std::ranges::max(attempts) >= 20);
  // Balancing would reach a wrong mean as well, but not with these odds of a first attempt passing.
  CHECK(std::abs(static_cast<double>(std::ranges::count(attempts, 1)) - 1021 / 4.36) < 40);
}

TEST_CASE("balanced draws keep their law, waste few, and do not depend on who asks", "[mldsa]") {
  constexpr double mean = 5.13;
  constexpr size_t count = 20'000;
  const auto geometric = [](uint64_t seed, size_t draw) {
    const Bytes random = seeded_bytes(seed, "attempts", draw, 3);
    const double uniform = (1 + random[0] + (random[1] << 8) + (random[2] << 16)) / 16777216.0;
    return 1 + static_cast<unsigned>(std::log(uniform) / std::log(1 - 1 / mean));
  };
  BalancedDraws forwards(mean, geometric);
  BalancedDraws backwards(mean, geometric);
  std::set<size_t> draws;
  std::vector<unsigned> attempts;
  std::ignore = backwards.draw_for(2, 100);
  for (size_t index = 0; index < count; ++index) {
    draws.insert(forwards.draw_for(1, index));
    attempts.push_back(geometric(1, forwards.draw_for(1, index)));
  }
  CHECK(backwards.draw_for(1, count - 1) == forwards.draw_for(1, count - 1));
  CHECK(draws.size() == count);
  CHECK(*draws.rbegin() < count + count / 20);
  CHECK(std::abs(require_balanced(attempts, mean) - mean) < 0.003);
  for (const unsigned least : {2, 5, 10, 20, 30}) {
    const double expected = count * std::pow(1 - 1 / mean, least - 1);
    const auto found = std::ranges::count_if(attempts, [&](unsigned a) { return a >= least; });
    CAPTURE(least);
    CHECK(std::abs(static_cast<double>(found) - expected) < 4 * std::sqrt(expected));
  }
}

TEST_CASE("a short mixed pool has each kind of message, and its bad ones fail alone", "[mldsa]") {
  const Workload& usual = find_workload("ml-dsa-44", "sign");
  const Workload mixed{usual.spec, usual.oracle.for_messages(std::nullopt)};
  std::set<size_t> lengths;
  std::set<size_t> contexts;
  std::set<MessageForm> forms;
  size_t deterministic = 0;
  size_t refused = 0;
  for (size_t index = 0; index < mixed.oracle.effort.checking_batch; ++index) {
    const Record item = mixed.oracle.make_input(0, index);
    const Message message = Message::of(item);
    const Record outputs = expected_outputs(mixed, item);
    CHECK(outputs.at(field::sign_status)[0] == (message.is_signable() ? 0 : 1));
    CHECK((outputs.at(field::signature) == Bytes(2420)) == !message.is_signable());
    lengths.insert(message.text.size());
    contexts.insert(message.context.size());
    forms.insert(message.form);
    deterministic += item.at(field::sign_coins) == Bytes(seed_bytes) ? 1 : 0;
    refused += message.is_signable() ? 0 : 1;
  }
  using enum MessageForm;
  CHECK(std::ranges::includes(lengths, std::set<size_t>{0, 1, 69, 70, 71, 65536}));
  CHECK(std::ranges::includes(contexts, std::set<size_t>{0, 255, 256}));
  CHECK(std::ranges::includes(forms, std::set{pure, sha2_256, shake_256, internal, mu}));
  CHECK(deterministic == 5);
  CHECK(refused == 4);
}

TEST_CASE("a long mixed pool has every form and every length of context", "[mldsa]") {
  std::set<size_t> contexts;
  std::set<MessageForm> forms;
  for (size_t index = 0; index < 1021; ++index) {
    const MessageShape shape = mixed_shape(0, index);
    if (is_signable(shape.form, shape.bytes, shape.context_bytes)) {
      contexts.insert(shape.context_bytes);
      forms.insert(shape.form);
    }
  }
  CHECK(contexts.size() == 256);
  CHECK(forms.size() == 15);
}

}  // namespace
}  // namespace pqbench::mldsa
