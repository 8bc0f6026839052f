// The trial of a KEM's case.
#include <fmt/format.h>

#include <algorithm>

#include "kat/drbg.hpp"
#include "kat/fit/trial_builder.hpp"
#include "schemes/common/reference/symmetric.hpp"
#include "schemes/kem.hpp"

namespace pqbench {
namespace {

constexpr const char* check_keys = "check-keys";

std::string status_of(const std::string& key) {
  return key == field::pk ? field::pk_status : field::sk_status;
}

Bytes bytes_of(ByteView view) { return {view.begin(), view.end()}; }

/// The part of a case that its function, or its refusal, is about.
Case relevant_part(Case entry) {
  if (const Function* function = entry.function) {
    const bool tests_keygen = entry.has_key_seed() && !function->checks_key();
    std::erase_if(entry.fields, [&](const auto& field) {
      const std::string& name = field.first;
      const auto is_it = [&](const Function::Need& need) { return name == need.field; };
      const bool is_exchanged =
          name == field::ct || name == field::ss || name == field::encaps_coins;
      return std::ranges::none_of(function->inputs, is_it) &&
             std::ranges::none_of(function->answers, is_it) && (is_exchanged || !tests_keygen);
    });
  }
  // What is refused has no outputs.
  if (entry.expects_refusal()) {
    entry.fields.erase(field::ss);
    if (!entry.has(field::sk) && (entry.has(field::encaps_coins) || entry.has(file_field::coins))) {
      entry.fields.erase(field::ct);
    }
  }
  return entry;
}

std::set<std::string> host_ops(const Case& entry) {
  if (entry.is_key_check()) {
    return {check_keys};
  }
  if (entry.expects_refusal()) {
    return {entry.has(field::ct) ? "decaps" : entry.has(field::pk) ? "encaps" : "keygen"};
  }
  return {kem_ops.begin(), kem_ops.end()};
}

class KemTrialMaker : TrialBuilder {
 public:
  KemTrialMaker(const Case& given, const Reading& reading)
      : TrialBuilder(relevant_part(given), reading, host_ops) {}

  Trial make() && {
    if (entry.is_key_check() && entry.fields.empty()) {
      leave_undecided("with no key to check");
    } else if (!has_wrong_length()) {
      add_given_values();
      draw_coins();
      if (entry.expects_refusal()) {
        expect_refusal();
      } else {
        expect_answers();
      }
    }
    return std::move(trial);
  }

 private:
  void add_given_values() {
    const size_t keygen_bytes = sizes.of(field::keygen_coins);
    for (const auto& [name, value] : entry.fields) {
      if (name == file_field::d && entry.has(file_field::z)) {
        Bytes coins = value;
        std::ranges::copy(entry.fields.at(file_field::z), std::back_inserter(coins));
        give(field::keygen_coins, coins, file_field::d);
        trial.origins.emplace(field::keygen_coins, file_field::z);
      } else if (name == field::sk && value.size() == keygen_bytes) {
        give(field::keygen_coins, value, name);
      } else if (name == file_field::coins ||
                 (name == file_field::seed && value.size() != Drbg::seed_bytes)) {
        add_coins(name, value);
      } else if (sizes.bytes.contains(name)) {
        give(name, value, name);
      }
    }
  }

  /// Keygen's, encaps's, or both. Where the two have one length, a record without sk has encaps's.
  void add_coins(const std::string& name, ByteView coins) {
    const size_t keygen_bytes = sizes.of(field::keygen_coins);
    const size_t encaps_bytes = sizes.of(field::encaps_coins);
    const bool may_be_keygens =
        coins.size() == keygen_bytes && (name == file_field::seed || entry.has(field::sk));
    if (coins.size() == encaps_bytes && !may_be_keygens) {
      give(field::encaps_coins, coins, name);
      return;
    }
    give(field::keygen_coins, coins.first(keygen_bytes), name);
    if (coins.size() > keygen_bytes) {
      give(field::encaps_coins, coins.subspan(keygen_bytes), name);
    }
  }

  void expect_answers() {
    drop_digest_of_seed();
    const Record keys =
        needs_keys() ? expected_outputs(find_workload(reading.key_scheme, "keygen"), trial.record)
                     : Record();
    for (const auto& [name, key] : keys) {
      expand_digest(name, key);
    }
    derive_if_lacking(field::pk, keys);
    if (is_digest(field::ct) && has(field::pk) && has(field::encaps_coins) &&
        !is_digest(field::pk)) {
      const Workload& encaps = find_workload(reading.scheme, "encaps");
      expand_digest(field::ct, expected_outputs(encaps, trial.record).at(field::ct));
    }
    for (const char* name : telling_fields) {
      if (is_digest(name)) {
        decide_on_host(fmt::format("{} is not the digest of what the record's coins give", name));
      }
    }
    if (trial.judge == Trial::Judge::host) {
      return;
    }
    find_workload(reading.scheme, "keygen").oracle.kat->add_inner_values(trial.record);
    derive_if_lacking(field::sk, keys);
    find_ops();
    if (trial.ops.empty() && entry.is_valid && sizes.checks_keys) {
      for (const char* key : {field::pk, field::sk}) {
        if (has(key)) {
          trial.record[status_of(key)] = {0};
          trial.ops.insert(check_keys);
        }
      }
    }
  }

  [[nodiscard]] bool is_digest(const std::string& name) const {
    return has(name) && trial.record.at(name).size() == digest_bytes;
  }

  /// Botan keeps an ML-KEM secret key as d and z, so that is what its digest is of.
  void drop_digest_of_seed() {
    if (is_digest(field::sk) && has(field::keygen_coins) &&
        trial.record.at(field::sk) ==
            shake256({trial.record.at(field::keygen_coins)}, digest_bytes)) {
      trial.record.erase(field::sk);
      trial.origins.emplace(field::keygen_coins, field::sk);
    }
  }

  /// Implementations are then held to the whole value.
  void expand_digest(const std::string& name, const Bytes& whole) {
    if (is_digest(name) && trial.record.at(name) == shake256({whole}, digest_bytes)) {
      trial.record[name] = whole;
    }
  }

  [[nodiscard]] bool lacks_key(const std::string& name) const {
    const bool is_used = name == field::pk
                             ? has(field::encaps_coins) && (has(field::ct) || has(field::ss))
                             : has(field::ct) && has(field::ss);
    return is_used && !has(name);
  }

  [[nodiscard]] bool needs_keys() const {
    return has(field::keygen_coins) && (lacks_key(field::pk) || lacks_key(field::sk) ||
                                        is_digest(field::pk) || is_digest(field::sk));
  }

  void derive_if_lacking(const std::string& name, const Record& keys) {
    if (!keys.empty() && lacks_key(name)) {
      derive_key(name, keys);
    }
  }

  /// Those whose inputs it has, and an output that comes from the file.
  void find_ops() {
    const auto is_input = [&](const Buffer& buffer) { return has(buffer.name); };
    for (const Workload& workload : all_workloads()) {
      const Spec& spec = workload.spec;
      if (!workload.oracle.kat || spec.scheme != reading.scheme ||
          (entry.function != nullptr && spec.op != entry.function->op && spec.op != "keygen")) {
        continue;
      }
      const auto is_answer = [&](const Buffer& buffer) {
        // A status alone would let a record pass on no more than its key being well formed.
        const bool is_status = buffer.name == field::pk_status || buffer.name == field::sk_status;
        return has(buffer.name) && !trial.derived.contains(buffer.name) &&
               (!is_status || (spec.op == check_keys && trial.derived.empty()));
      };
      if (std::ranges::all_of(spec.inputs, is_input) &&
          std::ranges::any_of(spec.outputs, is_answer)) {
        trial.ops.insert(spec.op);
      }
    }
  }

  /// The file does not say which of its keys is bad, so the reference picks. If it finds none, the
  /// case is left to fail on the last.
  void expect_refusal() {
    if (!sizes.checks_keys || (!has(field::pk) && !has(field::sk))) {
      decide_on_host("it expects a refusal, but its inputs have the right lengths");
      return;
    }
    std::string key = has(field::sk) ? field::sk : field::pk;
    if (has(field::pk) && is_refused(field::pk, trial.record.at(field::pk))) {
      key = field::pk;
    } else if (key == field::sk && entry.function == nullptr &&
               !is_refused(key, trial.record.at(key)) && is_unreduced(trial.record.at(key))) {
      leave_undecided("with a secret key that is not reduced, which FIPS 203 need not refuse");
      return;
    }
    std::erase_if(trial.record, [&](const auto& field) {
      return field.first != key && (key != field::pk || field.first != field::encaps_coins);
    });
    trial.record[status_of(key)] = {1};
    trial.ops = {check_keys};
    if (has(field::encaps_coins)) {
      trial.ops.insert("encaps");
    }
  }

  [[nodiscard]] bool is_refused(const std::string& key, ByteView value) const {
    const Workload& check = find_workload(reading.scheme, check_keys);
    const Record inputs = Trial{.record = {{key, bytes_of(value)}}}.inputs_for(check);
    return expected_outputs(check, inputs).at(status_of(key)) != Bytes{0};
  }

  /// BoringSSL refuses these. The key opens with two vectors, each packed as a public key's is.
  [[nodiscard]] bool is_unreduced(ByteView sk) const {
    const size_t pk_bytes = sizes.of(field::pk);
    const size_t vector_bytes = pk_bytes - sizes.of(field::ss);
    return is_refused(field::pk, sk.first(pk_bytes)) ||
           is_refused(field::pk, sk.subspan(vector_bytes, pk_bytes));
  }
};

}  // namespace

Trial make_kem_trial(const Case& entry, const Reading& reading) {
  return KemTrialMaker(entry, reading).make();
}

}  // namespace pqbench
