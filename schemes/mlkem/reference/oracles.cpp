// The KEM and PKE operations of ML-KEM and Kyber, as workloads.
#include <algorithm>

#include "schemes/common/reference/kem_oracles.hpp"
#include "schemes/common/reference/symmetric.hpp"
#include "schemes/mlkem/reference/kem.hpp"
#include "schemes/mlkem/reference/ring.hpp"
#include "schemes/mlkem/reference/ring_oracles.hpp"

namespace pqbench::mlkem {
namespace {

using In = std::span<const ByteView>;
using Out = std::span<const ByteSpan>;

Bytes first_bytes(const Bytes& bytes, size_t count) {
  const ByteView view = ByteView(bytes).first(count);
  return {view.begin(), view.end()};
}

void add_inner_values(const Params& params, Record& record) {
  if (record.contains(field::keygen_coins)) {
    record[inner::d] = first_bytes(record[field::keygen_coins], seed_bytes);
    record[field::pk_status] = record[field::sk_status] = {0};
  }
  if (record.contains(field::sk)) {
    record[inner::sk] = first_bytes(record[field::sk], params.vector_bytes());
  }
  if (record.contains(field::pk) && record.contains(field::encaps_coins)) {
    const auto derived = reference::derive(params, record[field::pk], record[field::encaps_coins]);
    record[inner::m] = derived.m;
    record[inner::r] = derived.r;
  }
}

/// Makes the inputs of one item: a whole honest exchange, which some items then spoil.
class InputMaker {
 public:
  InputMaker(const Params& params, uint64_t seed, size_t index, bool shared_key)
      : params_(params), seed_(seed), index_(index) {
    record_[field::keygen_coins] =
        seeded_bytes(seed, field::keygen_coins, shared_key ? 0 : index, 2 * seed_bytes);
    record_[field::encaps_coins] = seeded_bytes(seed, field::encaps_coins, index, seed_bytes);
  }

  void add_keys() {
    reference::keygen(params_, record_[field::keygen_coins], add(field::pk, params_.pk_bytes()),
                      add(field::sk, params_.sk_bytes()));
  }

  void add_ciphertext() {
    reference::encaps(params_, record_[field::pk], record_[field::encaps_coins],
                      add(field::ct, params_.ct_bytes()), add(field::ss, seed_bytes));
  }

  /// Flips one bit among `count` bytes of a field.
  void flip_bit(const char* name, size_t first, size_t count) {
    flip_seeded_bit(ByteSpan(record_[name]).subspan(first, count), seed_, index_);
  }

  /// Sets one coefficient of the encapsulation key to q, the least value that must be refused.
  void break_modulus() {
    const Bytes random = seeded_bytes(seed_, "broken coefficient", index_, 2);
    const size_t first_bit =
        12 * ((random[0] + 256 * random[1]) % (size_t{reference::n} * params_.k));
    for (size_t i = 0; i < 12; ++i) {
      uint8_t& byte = record_[field::pk][(first_bit + i) / 8];
      const size_t shift = (first_bit + i) % 8;
      byte = (byte & ~(1U << shift)) | (reference::q >> i & 1) << shift;
    }
  }

  Record finish() {
    add_inner_values(params_, record_);
    return std::move(record_);
  }

 private:
  ByteSpan add(const char* name, size_t bytes) { return record_[name] = Bytes(bytes); }

  const Params& params_;
  uint64_t seed_;
  size_t index_;
  Record record_;
};

/// Counts of Keccak permutations, with three SHAKE128 blocks a matrix entry, and of multiply-adds.
struct Costs {
  explicit Costs(const Params& params)
      : k(params.k),
        matrix(3 * k * k),
        first_noise(k * sponge_permutations(rate, seed_bytes, size_t{64} * params.eta1)),
        pk_hash(sponge_permutations(rate, params.pk_bytes())),
        ct_hash(sponge_permutations(rate, params.ct_bytes() + (params.round3 ? 0 : seed_bytes))) {}

  static constexpr size_t rate = 136;

  static unsigned arithmetic(unsigned ntts, unsigned products) {
    return ntts * reference::transform_multiplications +
           products * reference::product_multiplications;
  }

  [[nodiscard]] Cost keygen(unsigned hashes) const {
    return {hashes + 1 + matrix + 2 * first_noise, arithmetic(2 * k, k * k)};
  }
  [[nodiscard]] Cost encrypt(unsigned hashes, bool shared_key) const {
    return {hashes + (shared_key ? 0 : matrix) + first_noise + k + 1,
            arithmetic(2 * k + 1, k * k + k)};
  }
  [[nodiscard]] Cost decrypt() const { return {0, arithmetic(k + 1, k)}; }

  unsigned k;
  unsigned matrix;
  unsigned first_noise;
  unsigned pk_hash;
  unsigned ct_hash;
};

/// Builds the workloads of one parameter set, for distinct keys or for a shared one.
class Operations {
 public:
  Operations(const Params& params, bool shared_key)
      : p_(params), shared_(shared_key), costs_(params) {}

  [[nodiscard]] Workload keygen() const {
    Workload w = start("keygen", costs_.keygen(costs_.pk_hash), [](InputMaker&, size_t) {});
    w.keys.reset();
    w.inputs = {{field::keygen_coins, 2 * seed_bytes}};
    w.outputs = {pk(), sk()};
    w.reference = [p = p_](In in, Out out) { reference::keygen(p, in[0], out[0], out[1]); };
    return w;
  }

  /// ML-KEM refuses a key that fails the modulus check, and gives zeros for its other outputs.
  [[nodiscard]] Workload encaps() const {
    const unsigned hashes =
        (shared_ ? 0 : costs_.pk_hash) + 1 + (p_.round3 ? costs_.ct_hash + 2 : 0);
    const bool spoils = !p_.round3 && !shared_;
    Workload w = start("encaps", costs_.encrypt(hashes, shared_), [=](InputMaker& maker, size_t i) {
      maker.add_keys();
      if (spoils && i % 256 == 21) {
        maker.break_modulus();
      }
    });
    w.inputs = {pk(), {field::encaps_coins, seed_bytes}};
    w.outputs = {ct(), {field::ss, seed_bytes}};
    if (!p_.round3) {
      w.outputs.push_back({field::pk_status, 1});
    }
    w.reference = [p = p_](In in, Out out) {
      const bool refused = !p.round3 && !reference::passes_modulus_check(p, in[0]);
      for (const ByteSpan output : out) {
        std::ranges::fill(output, 0);
      }
      if (refused) {
        out[2][0] = 1;
      } else {
        reference::encaps(p, in[0], in[1], out[0], out[1]);
      }
    };
    return w;
  }

  [[nodiscard]] Workload decaps() const {
    Cost cost = costs_.encrypt(costs_.ct_hash + (p_.round3 ? 2 : 1), shared_);
    cost.multiply_adds =
        cost.multiply_adds.value_or(0) + costs_.decrypt().multiply_adds.value_or(0);
    Workload w = start("decaps", cost, [bytes = p_.ct_bytes()](InputMaker& maker, size_t i) {
      maker.add_keys();
      maker.add_ciphertext();
      if (i % 4 == 2) {
        maker.flip_bit(field::ct, 0, bytes);
      }
    });
    w.inputs = {sk(), ct()};
    w.outputs = {{field::ss, seed_bytes}};
    w.reference = [p = p_](In in, Out out) { reference::decaps(p, in[0], in[1], out[0]); };
    return w;
  }

  [[nodiscard]] Workload check_keys() const {
    Workload w = start("check-keys", {costs_.pk_hash, 0}, [p = p_](InputMaker& maker, size_t i) {
      maker.add_keys();
      if (i % 4 == 1) {
        maker.break_modulus();
      }
      if (i % 3 == 2) {
        maker.flip_bit(field::sk, p.sk_hash_offset() - seed_bytes, 2 * seed_bytes);
      }
    });
    w.inputs = {pk(), sk()};
    w.outputs = {{field::pk_status, 1}, {field::sk_status, 1}};
    w.reference = [p = p_](In in, Out out) {
      out[0][0] = reference::passes_modulus_check(p, in[0]) ? 0 : 1;
      out[1][0] = reference::passes_hash_check(p, in[1]) ? 0 : 1;
    };
    return w;
  }

  [[nodiscard]] Workload pke_keygen() const {
    Workload w = start("pke-keygen", costs_.keygen(0), [](InputMaker&, size_t) {});
    w.keys.reset();
    w.inputs = {{inner::d, seed_bytes}};
    w.outputs = {pk(), pke_sk()};
    w.reference = [p = p_](In in, Out out) { reference::pke_keygen(p, in[0], out[0], out[1]); };
    return w;
  }

  [[nodiscard]] Workload pke_enc() const {
    Workload w = start("pke-enc", costs_.encrypt(0, shared_),
                       [](InputMaker& maker, size_t) { maker.add_keys(); });
    w.inputs = {pk(), {inner::m, seed_bytes}, {inner::r, seed_bytes}};
    w.outputs = {ct()};
    w.reference = [p = p_](In in, Out out) {
      reference::pke_encrypt(p, in[0], in[1], in[2], out[0]);
    };
    return w;
  }

  [[nodiscard]] Workload pke_dec() const {
    Workload w = start("pke-dec", costs_.decrypt(), [](InputMaker& maker, size_t) {
      maker.add_keys();
      maker.add_ciphertext();
    });
    w.inputs = {pke_sk(), ct()};
    w.outputs = {{inner::m, seed_bytes}};
    w.reference = [p = p_](In in, Out out) { reference::pke_decrypt(p, in[0], in[1], out[0]); };
    return w;
  }

 private:
  template <class Fill>
  Workload start(const char* op, Cost cost, Fill fill) const {
    return {.scheme = p_.name,
            .op = op,
            .keys = shared_ ? "shared" : "distinct",
            .kem = Kem{.revision = p_.round3 ? "round-3 Kyber" : "FIPS 203",
                       .other_revisions = "The 2023 draft of FIPS 203 has Kyber's keygen with "
                                          "ML-KEM's encaps and decaps.",
                       .keygen_draws = p_.round3 ? std::vector{seed_bytes, seed_bytes}
                                                 : std::vector{2 * seed_bytes},
                       .encaps_draws = {seed_bytes},
                       .add_inner_values = [p = p_](Record& r) { add_inner_values(p, r); }},
            .make_input =
                [p = p_, shared = shared_, fill](uint64_t seed, size_t index) {
                  InputMaker maker(p, seed, index, shared);
                  fill(maker, index);
                  return maker.finish();
                },
            .cost = cost,
            .gpu_batch = 1 << 18,
            .cpu_batch = 128};
  }

  [[nodiscard]] Buffer pk() const { return {field::pk, p_.pk_bytes(), shared_}; }
  [[nodiscard]] Buffer sk() const { return {field::sk, p_.sk_bytes(), shared_}; }
  [[nodiscard]] Buffer pke_sk() const { return {inner::sk, p_.vector_bytes(), shared_}; }
  [[nodiscard]] Buffer ct() const { return {field::ct, p_.ct_bytes()}; }

  Params p_;
  bool shared_;
  Costs costs_;
};

const Registration registration(Registration::Of::workloads, [](Registry& registry) {
  for (const Params& params : parameter_sets) {
    const Operations distinct(params, false);
    const Operations shared(params, true);
    for (Workload workload :
         {distinct.keygen(), distinct.encaps(), shared.encaps(), distinct.decaps(), shared.decaps(),
          distinct.pke_keygen(), distinct.pke_enc(), shared.pke_enc(), distinct.pke_dec(),
          shared.pke_dec()}) {
      registry.add(std::move(workload));
    }
    if (!params.round3) {
      registry.add(distinct.check_keys());
    }
    add_ring_workloads(registry, params);
  }
});

}  // namespace
}  // namespace pqbench::mlkem
