// The cases of ML-KEM that known-answer files never reach, through every kernel.
#include "base/text.hpp"
#include "schemes/common/reference/symmetric.hpp"
#include "schemes/common/reference/workloads.hpp"
#include "schemes/mlkem/reference/kem.hpp"
#include "tests/harness/devices.hpp"

namespace pqbench {
namespace {

using test::require_all_pass;

/// Honest exchanges, each with its keys, ciphertext and shared secret.
std::vector<Record> exchanges(const std::string& scheme, size_t count) {
  std::vector<Record> records;
  for (size_t index = 0; index < count; ++index) {
    Record record{{field::keygen_coins, seeded_bytes(1, "keygen", index, 64)},
                  {field::encaps_coins, seeded_bytes(1, "encaps", index, 32)}};
    record.merge(expected_outputs(find_workload(scheme, "keygen"), record));
    record.merge(expected_outputs(find_workload(scheme, "encaps"), record));
    records.push_back(record);
  }
  return records;
}

void set_coefficient(Bytes& key, size_t index, unsigned value) {
  uint8_t* bytes = &key[index / 2 * 3];
  const unsigned shift = index % 2 * 12;
  const unsigned pair = bytes[0] | bytes[1] << 8 | bytes[2] << 16;
  const unsigned changed = (pair & ~(0xFFFU << shift)) | value << shift;
  for (unsigned i = 0; i < 3; ++i) {
    bytes[i] = static_cast<uint8_t>(changed >> 8 * i);
  }
}

TEST_CASE("one altered ciphertext among 64 gets the rejection key, and the rest are unchanged") {
  for (const mlkem::Params& params : mlkem::parameter_sets) {
    std::vector<Record> records = exchanges(params.name, 64);
    Record& altered = records[40];
    altered[field::ct].back() ^= 0x80;
    const ByteView z = ByteView(altered[field::sk]).last(32);
    altered[field::ss] = params.round3 ? shake256({z, sha3_256({altered[field::ct]})}, 32)
                                       : shake256({z, altered[field::ct]}, 32);
    require_all_pass({{"scheme", params.name}, {"op", "decaps"}, {"keys", "distinct"}}, records);
  }
}

TEST_CASE("a change to any word of a ciphertext is rejected") {
  const Record honest = exchanges("ml-kem-1024", 1).front();
  std::vector<Record> records;
  for (size_t byte = 0; byte < honest.at(field::ct).size(); byte += 4) {
    Record& altered = records.emplace_back(honest);
    altered[field::ct][byte + byte / 4 % 4] ^= 1;
    altered[field::ss] = shake256({ByteView(altered[field::sk]).last(32), altered[field::ct]}, 32);
  }
  require_all_pass({{"scheme", "ml-kem-1024"}, {"op", "decaps"}, {"keys", "distinct"}}, records);
}

TEST_CASE("a key with one coefficient of q is refused, and the others run") {
  for (const mlkem::Params& params : std::span(mlkem::parameter_sets).first(3)) {
    std::vector<Record> records = exchanges(params.name, 9);
    for (Record& record : records) {
      record[field::sk_status] = {0};
    }
    const auto spoil = [&](Record& record, size_t coefficient, unsigned value) {
      set_coefficient(record[field::pk], coefficient, value);
      record[field::pk_status] = {1};
      record[field::ct] = Bytes(params.ct_bytes());
      record[field::ss] = Bytes(32);
    };
    spoil(records[1], 0, 3329);
    spoil(records[4], 256 * params.k - 1, 3329);
    spoil(records[5], 301, 4095);
    set_coefficient(records[7][field::pk], 77, 3328);
    records[7].erase(field::ct);
    records[7].erase(field::ss);
    require_all_pass({{"scheme", params.name}, {"op", "encaps,check-keys"}}, records);
  }
}

TEST_CASE("keys of extreme and unreduced coefficients decapsulate as the reference does") {
  for (const mlkem::Params& params : mlkem::parameter_sets) {
    std::vector<Record> records;
    for (const unsigned coefficient : {0U, 3328U, 3329U, 4095U}) {
      for (const uint8_t ct_byte : {0x00, 0xFF}) {
        Record record{{field::sk, Bytes(params.sk_bytes())},
                      {field::ct, Bytes(params.ct_bytes(), ct_byte)},
                      {mlkem::inner::m, Bytes(32, ct_byte)},
                      {mlkem::inner::r, Bytes(32, ct_byte)}};
        for (size_t i = 0; i < 512 * params.k; ++i) {
          set_coefficient(record[field::sk], i, coefficient);
        }
        const auto key = record[field::sk].begin();
        record[mlkem::inner::sk] = Bytes(key, key + params.vector_bytes());
        record[field::pk] = Bytes(key + params.sk_pk_offset(), key + params.sk_hash_offset());
        records.push_back(record);
      }
    }
    const auto require_op = [&](const char* op, const char* output) {
      std::vector<Record> inputs = records;
      for (Record& record : inputs) {
        record.erase(output);
      }
      require_all_pass({{"scheme", params.name}, {"op", op}, {"keys", "distinct"}}, inputs);
    };
    require_op("decaps", field::ss);
    require_op("pke-dec", mlkem::inner::m);
    require_op("pke-enc", field::ct);
  }
}

/// Whether some entry of the 3 x 3 matrix has under 256 coefficients after three SHAKE128 blocks.
bool needs_fourth_block(ByteView rho) {
  for (uint8_t entry = 0; entry < 9; ++entry) {
    const Bytes stream = shake128({rho, Bytes{uint8_t(entry % 3), uint8_t(entry / 3)}}, 504);
    unsigned accepted = 0;
    for (size_t at = 0; at < stream.size(); at += 3) {
      accepted += static_cast<unsigned>(stream[at] + 256 * (stream[at + 1] % 16) < 3329) +
                  static_cast<unsigned>(stream[at + 1] / 16 + 16 * stream[at + 2] < 3329);
    }
    if (accepted < 256) {
      return true;
    }
  }
  return false;
}

TEST_CASE("a seed that needs a fourth SHAKE128 block matches the reference in mid-batch") {
  // From C2SP/CCTV, ML-KEM/unluckysample (CC0), whose key generation is Kyber's.
  Bytes coins = from_hex("8c7238e1965ddd73b1114b897e1bf4b308c0d9cc710d0482ab8b9e737405354a");
  coins.resize(64);
  Record unlucky{{field::keygen_coins, coins}, {field::encaps_coins, Bytes(32)}};
  unlucky.merge(expected_outputs(find_workload("kyber-768", "keygen"), unlucky));
  REQUIRE(needs_fourth_block(ByteView(unlucky[field::pk]).last(32)));

  std::vector<Record> records = exchanges("kyber-768", 33);
  records[17] = unlucky;
  require_all_pass({{"scheme", "kyber-768"}, {"op", "keygen,encaps"}, {"keys", "distinct"}},
                   records);
}

}  // namespace
}  // namespace pqbench
