#include "kat/known_answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "kat/digests.hpp"
#include "kat/drbg.hpp"
#include "schemes/common/reference/symmetric.hpp"
#include "schemes/signature_fields.hpp"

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

std::string hex_line(const char* name, ByteView value) {
  return fmt::format("{} = {}\n", name, to_hex(value));
}

/// A record as NIST's generator prints it, after the count.
std::string record_text(const Record& record) {
  const auto line = [&](const char* name) { return hex_line(name, record.at(name)); };
  const std::string keys = line(field::pk) + line(field::sk);
  if (!record.contains(field::signature)) {
    return line(seed_field) + keys + line(field::ct) + line(field::ss);
  }
  const Bytes& message = record.at(field::message);
  Bytes signed_message = record.at(field::signature);
  signed_message.insert(signed_message.end(), message.begin(), message.end());
  return fmt::format("{}mlen = {}\n{}{}smlen = {}\n{}", line(seed_field), message.size(),
                     hex_line("msg", message), keys, signed_message.size(),
                     hex_line("sm", signed_message));
}

}  // namespace

void add_coins(const KatProcedure& procedure, Record& record) {
  if (record.contains(seed_field)) {
    Drbg generator(record[seed_field]);
    record.emplace(field::keygen_coins, draw_all(generator, procedure.keygen_draws));
    if (procedure.sign_draws.empty()) {
      record.emplace(field::encaps_coins, draw_all(generator, procedure.encaps_draws));
    } else {
      record.emplace(field::sign_coins, draw_all(generator, procedure.sign_draws));
    }
  }
}

bool matches_published_digest(const std::string& scheme, const std::vector<Record>& records) {
  std::string text;
  for (size_t count = 0; count < records.size(); ++count) {
    text +=
        fmt::format("{}count = {}\n{}", count == 0 ? "" : "\n", count, record_text(records[count]));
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
  const bool signs = !keygen.oracle.kat->sign_draws.empty();
  const Workload& second = find_workload(scheme, signs ? "sign" : "encaps");

  Bytes entropy(Drbg::seed_bytes);
  std::iota(entropy.begin(), entropy.end(), 0);
  Drbg seeds(entropy);
  std::vector<Record> records(known_answer_count);
  for (size_t count = 0; count < records.size(); ++count) {
    Record& record = records[count];
    record[seed_field] = seeds.draw(Drbg::seed_bytes);
    if (signs) {
      record[field::message] = seeds.draw(33 * (count + 1));
      record[field::message_form] = {static_cast<uint8_t>(MessageForm::pure)};
      record[field::context] = {};
      record[field::verify_status] = {0};
    }
  }
  parallel_for(records.size(), [&](size_t index) {
    Record& record = records[index];
    add_coins(*keygen.oracle.kat, record);
    record.merge(expected_outputs(keygen, record));
    record.merge(expected_outputs(second, record));
    keygen.oracle.kat->add_inner_values(record);
  });
  const bool match = matches_published_digest(scheme, records);
  return {std::move(records), match};
}

}  // namespace pqbench
