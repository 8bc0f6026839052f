#include "schemes/common/reference/kem_oracles.hpp"

#include <algorithm>

namespace pqbench {
namespace {

/// Runs the reference up to a point of an exchange. The sizes are those of the KEM's specs.
class HonestExchange {
 public:
  explicit HonestExchange(const KemReference& kem) : kem_(kem) {
    for (const Spec& spec : all_specs()) {
      for (size_t i = 0;
           spec.scheme == kem.scheme && spec.role == Role::protocol && i < spec.buffer_count();
           ++i) {
        sizes_[spec.buffer(i).name] = spec.buffer(i).bytes;
      }
    }
  }

  [[nodiscard]] Record run(Exchange point, bool shares_key, uint64_t seed, size_t index) const {
    Record record;
    const auto draw = [&](const char* name, size_t item) -> ByteView {
      return record[name] = seeded_bytes(seed, name, item, sizes_.at(name));
    };
    const auto add = [&](const char* name) -> ByteSpan {
      return record[name] = Bytes(sizes_.at(name));
    };
    const ByteView keygen_coins = draw(field::keygen_coins, shares_key ? 0 : index);
    const ByteView encaps_coins = draw(field::encaps_coins, index);
    if (point != Exchange::coins) {
      kem_.keygen(keygen_coins, add(field::pk), add(field::sk));
    }
    if (point == Exchange::ciphertext) {
      kem_.encaps(record[field::pk], encaps_coins, add(field::ct), add(field::ss));
    }
    return record;
  }

 private:
  KemReference kem_;
  std::map<std::string, size_t> sizes_;
};

Cost less_when_shared(const Spec& spec, Cost cost, unsigned permutations) {
  if (spec.shares_key() && cost.keccak_permutations) {
    *cost.keccak_permutations -= permutations;
  }
  return cost;
}

Oracle encaps_oracle(const KemReference& kem, const Spec& spec) {
  const auto reference = [encaps = kem.encaps, accepts = kem.accepts_key](Inputs in, Outputs out) {
    const bool is_refused = accepts && !accepts(in[0]);
    if (is_refused) {
      std::ranges::fill(out[0], 0);
      std::ranges::fill(out[1], 0);
    } else {
      encaps(in[0], in[1], out[0], out[1]);
    }
    if (accepts) {
      out[2][0] = is_refused ? 1 : 0;
    }
  };
  const auto some_keys = [spoil = kem.spoil_key](Record& record, uint64_t seed, size_t index) {
    if (index % 256 == 21) {
      spoil(record, seed, index);
    }
  };
  return exchange_oracle(
      kem, spec, Exchange::keys, reference,
      less_when_shared(spec, kem.encaps_cost, kem.matrix_permutations + kem.key_hash_permutations),
      kem.accepts_key && !spec.shares_key() ? some_keys : Spoil());
}

}  // namespace

Oracle exchange_oracle(const KemReference& kem, const Spec& spec, Exchange point, Compute reference,
                       Cost cost, const Spoil& spoil) {
  const auto make_input = [exchange = HonestExchange(kem), point, shares_key = spec.shares_key(),
                           spoil, add_inner_values = kem.kat.add_inner_values](uint64_t seed,
                                                                               size_t index) {
    Record record = exchange.run(point, shares_key, seed, index);
    if (spoil) {
      spoil(record, seed, index);
    }
    add_inner_values(record);
    return record;
  };
  return {.make_input = make_input,
          .reference = std::move(reference),
          .kat = kem.kat,
          .cost = cost,
          .effort = kem.effort,
          .note = kem.note};
}

Spoil some_ciphertexts(const KemReference& kem) {
  return [spoil = kem.spoil_ciphertext](Record& record, uint64_t seed, size_t index) {
    if (index % 4 == 2) {
      spoil(record, seed, index);
    }
  };
}

void add_kem_oracles(Oracles& oracles, const KemReference& kem) {
  oracles.add(kem.scheme, "keygen", [&](const Spec& spec) {
    const auto reference = [run = kem.keygen](Inputs in, Outputs out) {
      run(in[0], out[0], out[1]);
    };
    return exchange_oracle(kem, spec, Exchange::coins, reference, kem.keygen_cost);
  });
  oracles.add(kem.scheme, "encaps", [&](const Spec& spec) { return encaps_oracle(kem, spec); });
  oracles.add(kem.scheme, "decaps", [&](const Spec& spec) {
    const auto reference = [run = kem.decaps](Inputs in, Outputs out) {
      run(in[0], in[1], out[0]);
    };
    return exchange_oracle(kem, spec, Exchange::ciphertext, reference,
                           less_when_shared(spec, kem.decaps_cost, kem.matrix_permutations),
                           some_ciphertexts(kem));
  });
}

}  // namespace pqbench
