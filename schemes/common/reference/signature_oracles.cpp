#include "schemes/common/reference/signature_oracles.hpp"

#include <algorithm>
#include <memory>

#include "schemes/common/reference/balanced_draws.hpp"

namespace pqbench {
namespace {

/// Which of a list of unusual inputs an item has, if any.
template <class T>
const T* unusual_at(const std::vector<T>& inputs, size_t index) {
  const size_t place = index % 256;
  return place % 2 == 1 && place / 2 < inputs.size() ? &inputs[place / 2] : nullptr;
}

/// Makes the records of one pool. The sizes are those of the scheme's specs.
class Items {
 public:
  Items(const SignatureReference& scheme, bool shares_key, std::optional<size_t> message_bytes)
      : scheme_(scheme), shares_key_(shares_key), message_bytes_(message_bytes) {
    for (const Spec& spec : all_specs()) {
      for (size_t i = 0;
           spec.scheme == scheme.scheme && spec.role == Role::protocol && i < spec.buffer_count();
           ++i) {
        sizes_[spec.buffer(i).name] = spec.buffer(i).bytes;
      }
    }
  }

  [[nodiscard]] Record to_sign(uint64_t seed, size_t index) const {
    const MessageShape shape =
        message_bytes_ ? MessageShape{.bytes = *message_bytes_} : mixed_shape(seed, index);
    Record record{
        {field::message_form, {static_cast<uint8_t>(shape.form)}},
        {field::message, draw(seed, field::message, index, shape.bytes)},
        {field::context, draw(seed, field::context, index, shape.context_bytes)},
        {field::sign_coins,
         shape.is_deterministic ? zeros(field::sign_coins) : coins(seed, field::sign_coins, index)},
        {field::keygen_coins, coins(seed, field::keygen_coins, shares_key_ ? 0 : index)},
        {field::pk, zeros(field::pk)},
        {field::sk, zeros(field::sk)}};
    scheme_.keygen(record[field::keygen_coins], record[field::pk], record[field::sk]);
    return record;
  }

  [[nodiscard]] unsigned attempts(uint64_t seed, size_t index) const {
    Record record = to_sign(seed, index);
    return sign(record);
  }

  [[nodiscard]] Record to_verify(uint64_t seed, size_t index) const {
    Record record = to_sign(seed, index);
    const auto* unusual = message_bytes_ ? unusual_at(scheme_.unusual_signatures, index) : nullptr;
    if (unusual != nullptr && !(unusual->changes_key && shares_key_)) {
      record[field::signature] = unusual->make(record[field::pk], record[field::sk],
                                               record[field::sign_coins], Message::of(record));
    } else {
      sign(record);
    }
    return record;
  }

 private:
  static Bytes draw(uint64_t seed, const char* name, size_t index, size_t bytes) {
    return bytes == 0 ? Bytes() : seeded_bytes(seed, name, index, bytes);
  }
  [[nodiscard]] Bytes coins(uint64_t seed, const char* name, size_t index) const {
    return draw(seed, name, index, sizes_.at(name));
  }
  [[nodiscard]] Bytes zeros(const char* name) const { return Bytes(sizes_.at(name)); }

  unsigned sign(Record& record) const {
    Bytes& signature = record[field::signature] = zeros(field::signature);
    return scheme_.sign(record[field::sk], record[field::sign_coins], Message::of(record),
                        signature);
  }

  SignatureReference scheme_;
  bool shares_key_;
  std::optional<size_t> message_bytes_;
  std::map<std::string, size_t> sizes_;
};

/// Both operations take two inputs, and then the form, the message and the context.
Message message_in(Inputs in) { return {static_cast<MessageForm>(in[2][0]), in[3], in[5]}; }

Oracle keygen_oracle(const SignatureReference& scheme, const Spec& spec) {
  const auto make_input = [unusual = scheme.unusual_keygen_coins, bytes = spec.inputs[0].bytes](
                              uint64_t seed, size_t index) {
    const Bytes* coins = unusual_at(unusual, index);
    return Record{
        {field::keygen_coins,
         coins != nullptr ? *coins : seeded_bytes(seed, field::keygen_coins, index, bytes)}};
  };
  return {.make_input = make_input,
          .reference = [keygen = scheme.keygen](Inputs in,
                                                Outputs out) { keygen(in[0], out[0], out[1]); },
          .kat = scheme.kat,
          .cost = scheme.keygen_cost,
          .effort = scheme.keygen_effort};
}

Oracle sign_oracle(const SignatureReference& scheme, bool shares_key,
                   std::optional<size_t> message_bytes) {
  const auto items = std::make_shared<const Items>(scheme, shares_key, message_bytes);
  const Cost cost = message_bytes ? scheme.sign_cost(shares_key, *message_bytes) : Cost();
  const auto order = cost.mean_attempts
                         ? std::make_shared<BalancedDraws>(*cost.mean_attempts,
                                                           std::bind_front(&Items::attempts, items))
                         : nullptr;
  const auto reference = [sign = scheme.sign](Inputs in, Outputs out) {
    const Message message = message_in(in);
    if (message.is_signable()) {
      sign(in[0], in[1], message, out[0]);
    } else {
      std::ranges::fill(out[0], 0);
    }
    out[1][0] = message.is_signable() ? 0 : 1;
  };
  return {.make_input =
              [items, order](uint64_t seed, size_t index) {
                return items->to_sign(seed, order ? order->draw_for(seed, index) : index);
              },
          .reference = reference,
          .kat = scheme.kat,
          .cost = cost,
          .effort = scheme.sign_effort,
          .for_messages = std::bind_front(sign_oracle, scheme, shares_key)};
}

Oracle verify_oracle(const SignatureReference& scheme, bool shares_key,
                     std::optional<size_t> message_bytes) {
  const auto reference = [verify = scheme.verify](Inputs in, Outputs out) {
    const Message message = message_in(in);
    out[0][0] = message.is_signable() && verify(in[0], message, in[1]) ? 0 : 1;
  };
  return {
      .make_input = std::bind_front(&Items::to_verify, Items(scheme, shares_key, message_bytes)),
      .reference = reference,
      .kat = scheme.kat,
      .cost = message_bytes ? scheme.verify_cost(shares_key, *message_bytes) : Cost(),
      .effort = scheme.verify_effort,
      .for_messages = std::bind_front(verify_oracle, scheme, shares_key)};
}

}  // namespace

void add_signature_oracles(Oracles& oracles, const SignatureReference& scheme) {
  oracles.add(scheme.scheme, "keygen", std::bind_front(keygen_oracle, scheme));
  oracles.add(scheme.scheme, "sign", [&](const Spec& spec) {
    return sign_oracle(scheme, spec.shares_key(), usual_message_bytes);
  });
  oracles.add(scheme.scheme, "verify", [&](const Spec& spec) {
    return verify_oracle(scheme, spec.shares_key(), usual_message_bytes);
  });
}

}  // namespace pqbench
