#include "kat/known_answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "kat/digests.hpp"
#include "kat/drbg.hpp"
#include "schemes/common/reference/symmetric.hpp"

namespace pqbench {
namespace {

Bytes draw_all(Drbg& generator, const std::vector<size_t>& draws) {
  Bytes coins;
  for (const size_t bytes : draws) {
    const Bytes drawn = generator.draw(bytes);
    coins.insert(coins.end(), drawn.begin(), drawn.end());
  }
  return coins;
}

}  // namespace

void add_coins(const KatProcedure& kem, Record& record) {
  if (record.contains(seed_field)) {
    Drbg generator(record[seed_field]);
    record.emplace(field::keygen_coins, draw_all(generator, kem.keygen_draws));
    record.emplace(field::encaps_coins, draw_all(generator, kem.encaps_draws));
  }
}

bool matches_published_digest(const std::string& scheme, const std::vector<Record>& records) {
  std::string text;
  for (size_t count = 0; count < records.size(); ++count) {
    text += fmt::format("{}count = {}\n", count == 0 ? "" : "\n", count);
    for (const char* name : {seed_field, field::pk, field::sk, field::ct, field::ss}) {
      text += fmt::format("{} = {}\n", name, to_hex(records[count].at(name)));
    }
  }
  const auto* published = std::ranges::find(published_digests, scheme, &PublishedDigest::scheme);
  if (published == published_digests.end()) {
    return false;
  }
  if (!published->header.empty()) {
    text = fmt::format("{}\n\n{}\n", published->header, text);
  }
  return from_hex(published->sha256) == sha2_256({as_bytes(text)});
}

KnownAnswers make_known_answers(const std::string& scheme) {
  const Workload& keygen = find_workload(scheme, "keygen");
  const Workload& encaps = find_workload(scheme, "encaps");

  Bytes entropy(Drbg::seed_bytes);
  std::iota(entropy.begin(), entropy.end(), 0);
  Drbg seeds(entropy);
  std::vector<Record> records(known_answer_count);
  for (Record& record : records) {
    record[seed_field] = seeds.draw(Drbg::seed_bytes);
  }
  parallel_for(records.size(), [&](size_t index) {
    Record& record = records[index];
    add_coins(*keygen.oracle.kat, record);
    record.merge(expected_outputs(keygen, record));
    record.merge(expected_outputs(encaps, record));
    keygen.oracle.kat->add_inner_values(record);
  });
  const bool match = matches_published_digest(scheme, records);
  return {std::move(records), match};
}

}  // namespace pqbench
