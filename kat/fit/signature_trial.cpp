// The trial of a signature scheme's case.
#include <fmt/format.h>

#include "kat/fit/trial_builder.hpp"
#include "schemes/signature.hpp"

namespace pqbench {
namespace {

bool tests(const Case& entry, std::string_view op) {
  return entry.function != nullptr && entry.function->op == op;
}

/// A verdict is on the signature where there is one, and otherwise on the request to sign.
bool only_verifies(const Case& entry) {
  return entry.function != nullptr ? tests(entry, "verify")
                                   : entry.expects_refusal() && entry.has_signature();
}

/// What plays no part must not be the wrong length by which a refusal passes.
Case relevant_part(Case entry) {
  const bool takes_mu = entry.message_form() == MessageForm::mu;
  entry.fields.erase(takes_mu ? field::message : file_field::mu);
  if (only_verifies(entry)) {
    entry.fields.erase(field::sk);
    entry.fields.erase(field::sign_coins);
  } else if (entry.expects_refusal()) {
    entry.fields.erase(field::signature);
    entry.fields.erase(file_field::signed_message);
  }
  return entry;
}

std::set<std::string> host_ops(const Case& entry) {
  if (!entry.expects_refusal()) {
    return {signature_ops.begin(), signature_ops.end()};
  }
  return {entry.has_signature() ? "verify" : entry.has_message() ? "sign" : "keygen"};
}

class SignatureTrialMaker : TrialBuilder {
 public:
  SignatureTrialMaker(const Case& given, const Reading& reading)
      : TrialBuilder(relevant_part(given), reading, host_ops) {}

  Trial make() && {
    if (!has_wrong_length()) {
      add_given_values();
      draw_coins();
    }
    if (trial.judge == Trial::Judge::implementations && has(field::message)) {
      prepare_message();
    }
    if (trial.judge == Trial::Judge::implementations) {
      find_ops();
    }
    return std::move(trial);
  }

 private:
  void add_given_values() {
    const size_t keygen_bytes = sizes.of(field::keygen_coins);
    for (const auto& [name, value] : entry.fields) {
      if (name == file_field::signed_message) {
        give(field::signature, ByteView(value).first(sizes.of(field::signature)), name);
        give(field::message, ByteView(value).subspan(sizes.of(field::signature)), name);
      } else if (name == file_field::mu) {
        give(field::message, value, name);
      } else if ((name == file_field::seed || name == field::sk) && value.size() == keygen_bytes) {
        give(field::keygen_coins, value, name);
      } else if (name != file_field::seed) {
        give(name, value, name);
      }
    }
    if (entry.interface.is_deterministic) {
      give(field::sign_coins, Bytes(sizes.of(field::sign_coins)), option::deterministic);
    }
  }

  void prepare_message() {
    const MessageForm form = entry.message_form();
    Record& record = trial.record;
    record[field::message_form] = {static_cast<uint8_t>(form)};
    record[field::message] = in_form(form, record[field::message]);
    // M' and mu have the context in them already.
    if (form > MessageForm::shake_256) {
      record.erase(field::context);
      trial.origins.erase(field::context);
    }
    const size_t context_bytes = record[field::context].size();
    if (record[field::message].size() > most_message_bytes) {
      leave_undecided("with a message that is longer than any implementation here takes");
    } else if (context_bytes > most_context_bytes && !entry.expects_refusal()) {
      decide_on_host(fmt::format("context has {} bytes, and {} takes at most {}", context_bytes,
                                 sizes.scheme, most_context_bytes));
    }
  }

  void find_ops() {
    if (entry.expects_refusal() && !has(field::message)) {
      decide_on_host("it expects a refusal, but its inputs have the right lengths");
      return;
    }
    if (has(field::keygen_coins) && (has(field::pk) || has(field::sk)) &&
        !entry.expects_refusal()) {
      trial.ops.insert("keygen");
    }
    if (!has(field::message) || tests(entry, "keygen")) {
      return;
    }
    if (entry.expects_refusal() && !has(field::signature)) {
      trial.record.try_emplace(field::sign_coins, sizes.of(field::sign_coins));
      trial.record[field::sign_status] = {1};
    }
    const bool has_answer = has(field::signature) || has(field::sign_status);
    if (has_answer && has(field::sign_coins) && !only_verifies(entry) && find_key(field::sk)) {
      trial.ops.insert("sign");
    }
    if (has(field::signature) && find_key(field::pk)) {
      trial.record[field::verify_status] = {static_cast<uint8_t>(entry.expects_refusal() ? 1 : 0)};
      trial.ops.insert("verify");
    }
  }

  bool find_key(const std::string& name) {
    if (!has(name) && has(field::keygen_coins)) {
      derive_key(name, expected_outputs(find_workload(reading.scheme, "keygen"), trial.record));
    }
    return has(name);
  }
};

}  // namespace

Trial make_signature_trial(const Case& entry, const Reading& reading) {
  return SignatureTrialMaker(entry, reading).make();
}

}  // namespace pqbench
