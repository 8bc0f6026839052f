#include "schemes/signature.hpp"

#include "schemes/protocol.hpp"

namespace pqbench {

void add_signature_specs(std::vector<Spec>& specs, const std::string& scheme,
                         const SignatureSizes& sizes, size_t full_batch) {
  const Operations operation{scheme, Role::protocol, full_batch};
  const auto with_message = [](std::vector<Buffer> inputs) {
    inputs.push_back(public_buffer(field::message_form, 1));
    for (const auto& [name, most_bytes] : {std::pair{field::message, most_message_bytes},
                                           std::pair{field::context, most_context_bytes}}) {
      for (Buffer& buffer : variable_input(name, most_bytes)) {
        buffer.is_secret = false;
        inputs.push_back(buffer);
      }
    }
    return inputs;
  };
  const Buffer pk = public_buffer(field::pk, sizes.pk);
  const Buffer sk{field::sk, sizes.sk};
  const Buffer signature = public_buffer(field::signature, sizes.signature);

  specs.push_back(operation("keygen", {{field::keygen_coins, sizes.keygen_coins}}, {pk, sk}));
  add_keyed(specs, operation("sign", with_message({sk, {field::sign_coins, sizes.sign_coins}}),
                             {signature, public_buffer(field::sign_status, 1)}));
  add_keyed(specs, operation("verify", with_message({pk, signature}),
                             {public_buffer(field::verify_status, 1)}));
}

}  // namespace pqbench
