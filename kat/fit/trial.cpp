#include "kat/fit/trial.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kat/drbg.hpp"
#include "kat/sizes.hpp"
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

class TrialMaker {
 public:
  TrialMaker(const Case& entry, const Reading& reading)
      : entry_(relevant_part(entry)), reading_(reading), sizes_(sizes_of(reading.scheme)) {}

  Trial make() && {
    if (entry_.is_key_check() && entry_.fields.empty()) {
      leave_undecided("with no key to check");
    } else if (const auto wrong = find_wrong_lengths(sizes_, entry_, reading_.allows_digests);
               !wrong.empty()) {
      for (const WrongLength& length : wrong) {
        trial_.origins.emplace(length.field, length.field);
      }
      decide_on_host(entry_.expects_refusal() ? "" : wrong.front().message);
    } else {
      add_given_values();
      if (entry_.expects_refusal()) {
        expect_refusal();
      } else {
        expect_answers();
      }
    }
    return std::move(trial_);
  }

 private:
  [[nodiscard]] bool has(const std::string& name) const { return trial_.record.contains(name); }

  void leave_undecided(const char* why) {
    trial_.judge = Trial::Judge::nobody;
    trial_.remark = why;
  }

  /// It still counts only where an operation that it is about is selected.
  void decide_on_host(std::string failure) {
    if (trial_.judge == Trial::Judge::host) {
      return;
    }
    trial_.judge = Trial::Judge::host;
    trial_.remark = std::move(failure);
    if (entry_.function != nullptr) {
      trial_.ops = {entry_.function->op};
    } else if (entry_.is_key_check()) {
      trial_.ops = {check_keys};
    } else if (entry_.expects_refusal()) {
      trial_.ops = {entry_.has(field::ct) ? "decaps" : entry_.has(field::pk) ? "encaps" : "keygen"};
    } else {
      trial_.ops = {kem_ops.begin(), kem_ops.end()};
    }
  }

  /// A file may say the same in two ways, which must then agree.
  void give(const std::string& name, ByteView value, const std::string& origin) {
    const auto [known, is_new] = trial_.record.emplace(name, bytes_of(value));
    if (!is_new && !std::ranges::equal(known->second, value)) {
      decide_on_host(
          fmt::format("{} does not agree with {}", origin, trial_.origins.find(name)->second));
    }
    trial_.origins.emplace(name, origin);
  }

  void add_given_values() {
    const size_t keygen_bytes = sizes_.of(field::keygen_coins);
    for (const auto& [name, value] : entry_.fields) {
      if (name == file_field::d && entry_.has(file_field::z)) {
        Bytes coins = value;
        std::ranges::copy(entry_.fields.at(file_field::z), std::back_inserter(coins));
        give(field::keygen_coins, coins, file_field::d);
        trial_.origins.emplace(field::keygen_coins, file_field::z);
      } else if (name == field::sk && value.size() == keygen_bytes) {
        give(field::keygen_coins, value, name);
      } else if (name == file_field::coins ||
                 (name == file_field::seed && value.size() != Drbg::seed_bytes)) {
        add_coins(name, value);
      } else if (sizes_.bytes.contains(name)) {
        give(name, value, name);
      }
    }
    if (entry_.has(file_field::seed) &&
        entry_.fields.at(file_field::seed).size() == Drbg::seed_bytes) {
      draw_coins(entry_.fields.at(file_field::seed));
    }
  }

  /// Keygen's, encaps's, or both. Where the two have one length, a record without sk has encaps's.
  void add_coins(const std::string& name, ByteView coins) {
    const size_t keygen_bytes = sizes_.of(field::keygen_coins);
    const size_t encaps_bytes = sizes_.of(field::encaps_coins);
    const bool may_be_keygens =
        coins.size() == keygen_bytes && (name == file_field::seed || entry_.has(field::sk));
    if (coins.size() == encaps_bytes && !may_be_keygens) {
      give(field::encaps_coins, coins, name);
      return;
    }
    give(field::keygen_coins, coins.first(keygen_bytes), name);
    if (coins.size() > keygen_bytes) {
      give(field::encaps_coins, coins.subspan(keygen_bytes), name);
    }
  }

  void draw_coins(ByteView seed) {
    for (const auto& [name, coins] : reading_.draws->draw(seed)) {
      if (has(name)) {
        trial_.seed_agrees[name] = trial_.record.at(name) == coins;
      }
      if (!has(name) || reading_.drawn_coins.contains(name)) {
        give(name, coins, file_field::seed);
      }
    }
  }

  void expect_answers() {
    drop_digest_of_seed();
    const Record keys =
        needs_keys() ? expected_outputs(find_workload(reading_.key_scheme, "keygen"), trial_.record)
                     : Record();
    for (const auto& [name, key] : keys) {
      expand_digest(name, key);
    }
    derive_key(field::pk, keys);
    if (is_digest(field::ct) && has(field::pk) && has(field::encaps_coins) &&
        !is_digest(field::pk)) {
      const Workload& encaps = find_workload(reading_.scheme, "encaps");
      expand_digest(field::ct, expected_outputs(encaps, trial_.record).at(field::ct));
    }
    for (const char* name : telling_fields) {
      if (is_digest(name)) {
        decide_on_host(fmt::format("{} is not the digest of what the record's coins give", name));
      }
    }
    if (trial_.judge == Trial::Judge::host) {
      return;
    }
    find_workload(reading_.scheme, "keygen").oracle.kat->add_inner_values(trial_.record);
    derive_key(field::sk, keys);
    find_ops();
    if (trial_.ops.empty() && entry_.is_valid && sizes_.checks_keys) {
      for (const char* key : {field::pk, field::sk}) {
        if (has(key)) {
          trial_.record[status_of(key)] = {0};
          trial_.ops.insert(check_keys);
        }
      }
    }
  }

  [[nodiscard]] bool is_digest(const std::string& name) const {
    return has(name) && trial_.record.at(name).size() == digest_bytes;
  }

  /// Botan keeps an ML-KEM secret key as d and z, so that is what its digest is of.
  void drop_digest_of_seed() {
    if (is_digest(field::sk) && has(field::keygen_coins) &&
        trial_.record.at(field::sk) ==
            shake256({trial_.record.at(field::keygen_coins)}, digest_bytes)) {
      trial_.record.erase(field::sk);
      trial_.origins.emplace(field::keygen_coins, field::sk);
    }
  }

  /// Implementations are then held to the whole value.
  void expand_digest(const std::string& name, const Bytes& whole) {
    if (is_digest(name) && trial_.record.at(name) == shake256({whole}, digest_bytes)) {
      trial_.record[name] = whole;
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

  void derive_key(const std::string& name, const Record& keys) {
    if (!keys.empty() && lacks_key(name)) {
      trial_.record[name] = keys.at(name);
      trial_.derived.insert(name);
      const auto [first, last] = trial_.origins.equal_range(field::keygen_coins);
      for (const auto& [coins, origin] :
           std::vector<std::pair<std::string, std::string>>(first, last)) {
        trial_.origins.emplace(name, origin);
      }
    }
  }

  /// Those whose inputs it has, and an output that comes from the file.
  void find_ops() {
    const auto is_input = [&](const Buffer& buffer) { return has(buffer.name); };
    for (const Workload& workload : all_workloads()) {
      const Spec& spec = workload.spec;
      if (!workload.oracle.kat || spec.scheme != reading_.scheme ||
          (entry_.function != nullptr && spec.op != entry_.function->op && spec.op != "keygen")) {
        continue;
      }
      const auto is_answer = [&](const Buffer& buffer) {
        // A status alone would let a record pass on no more than its key being well formed.
        const bool is_status = buffer.name == field::pk_status || buffer.name == field::sk_status;
        return has(buffer.name) && !trial_.derived.contains(buffer.name) &&
               (!is_status || (spec.op == check_keys && trial_.derived.empty()));
      };
      if (std::ranges::all_of(spec.inputs, is_input) &&
          std::ranges::any_of(spec.outputs, is_answer)) {
        trial_.ops.insert(spec.op);
      }
    }
  }

  /// The file does not say which of its keys is bad, so the reference picks. If it finds none, the
  /// case is left to fail on the last.
  void expect_refusal() {
    if (!sizes_.checks_keys || (!has(field::pk) && !has(field::sk))) {
      decide_on_host("it expects a refusal, but its inputs have the right lengths");
      return;
    }
    std::string key = has(field::sk) ? field::sk : field::pk;
    if (has(field::pk) && is_refused(field::pk, trial_.record.at(field::pk))) {
      key = field::pk;
    } else if (key == field::sk && entry_.function == nullptr &&
               !is_refused(key, trial_.record.at(key)) && is_unreduced(trial_.record.at(key))) {
      leave_undecided("with a secret key that is not reduced, which FIPS 203 need not refuse");
      return;
    }
    std::erase_if(trial_.record, [&](const auto& field) {
      return field.first != key && (key != field::pk || field.first != field::encaps_coins);
    });
    trial_.record[status_of(key)] = {1};
    trial_.ops = {check_keys};
    if (has(field::encaps_coins)) {
      trial_.ops.insert("encaps");
    }
  }

  [[nodiscard]] bool is_refused(const std::string& key, ByteView value) const {
    const Workload& check = find_workload(reading_.scheme, check_keys);
    const Record inputs = Trial{.record = {{key, bytes_of(value)}}}.inputs_for(check);
    return expected_outputs(check, inputs).at(status_of(key)) != Bytes{0};
  }

  /// BoringSSL refuses these. The key opens with two vectors, each packed as a public key's is.
  [[nodiscard]] bool is_unreduced(ByteView sk) const {
    const size_t pk_bytes = sizes_.of(field::pk);
    const size_t vector_bytes = pk_bytes - sizes_.of(field::ss);
    return is_refused(field::pk, sk.first(pk_bytes)) ||
           is_refused(field::pk, sk.subspan(vector_bytes, pk_bytes));
  }

  Case entry_;
  const Reading& reading_;
  const SchemeSizes& sizes_;
  Trial trial_;
};

}  // namespace

bool Trial::can_test(const Workload& workload) const {
  // A plug-in that does not check keys has no status, and so nothing to say of a refusal.
  return ops.contains(workload.spec.op) &&
         (judge == Judge::host ||
          std::ranges::any_of(workload.spec.outputs,
                              [&](const Buffer& out) { return record.contains(out.name); }));
}

Record Trial::inputs_for(const Workload& workload) const {
  Record inputs = record;
  for (const Buffer& buffer : workload.spec.inputs) {
    inputs.try_emplace(buffer.name, buffer.bytes);
  }
  return inputs;
}

bool Trial::draws_coins(const Case& entry) const {
  return entry.has(file_field::seed) && !entry.expects_refusal() &&
         entry.fields.at(file_field::seed).size() == Drbg::seed_bytes &&
         std::ranges::any_of(origins,
                             [](const auto& origin) { return origin.second == file_field::seed; });
}

Trial make_trial(const Case& entry, const Reading& reading) {
  return TrialMaker(entry, reading).make();
}

}  // namespace pqbench
