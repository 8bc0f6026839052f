// ML-DSA-44 by the reference, and with the faults that only a signature can have.
#include <pqbench/plugin.h>

#include <algorithm>
#include <array>
#include <map>

#include "schemes/mldsa/reference/dsa.hpp"

namespace {

using namespace pqbench;
namespace reference = mldsa::reference;

constexpr const mldsa::Params& params = mldsa::parameter_sets[0];

ByteSpan fixed_item(const pqbench_buffer& buffer, size_t index) {
  return {buffer.data + index * buffer.stride, buffer.bytes};
}

ByteView variable_item(const pqbench_buffer* buffer, size_t index) {
  const pqbench_extent extent = reinterpret_cast<const pqbench_extent*>(buffer[1].data)[index];
  return {buffer->data + extent.offset, extent.bytes};
}

Message message_of(const pqbench_batch& batch, size_t index) {
  return {static_cast<MessageForm>(batch.inputs[2].data[index]),
          variable_item(&batch.inputs[3], index), variable_item(&batch.inputs[5], index)};
}

void sign(const pqbench_batch& batch, size_t index, const Message& message) {
  const ByteSpan signature = fixed_item(batch.outputs[0], index);
  std::ranges::fill(signature, 0);
  if (message.is_signable()) {
    reference::sign(params, fixed_item(batch.inputs[0], index), fixed_item(batch.inputs[1], index),
                    message, signature);
  }
  batch.outputs[1].data[index] = message.is_signable() ? 0 : 1;
}

void honest(const pqbench_batch& batch, size_t index) {
  sign(batch, index, message_of(batch, index));
}

void ignores_context(const pqbench_batch& batch, size_t index) {
  Message message = message_of(batch, index);
  message.context = {};
  sign(batch, index, message);
}

/// Only the message tells it whether it has seen an item.
void remembers(const pqbench_batch& batch, size_t index) {
  static std::map<Bytes, Bytes> signatures;
  const ByteView text = message_of(batch, index).text;
  const ByteSpan signature = fixed_item(batch.outputs[0], index);
  Bytes& known = signatures[{text.begin(), text.end()}];
  if (known.empty()) {
    honest(batch, index);
    known.assign(signature.begin(), signature.end());
  }
  std::ranges::copy(known, signature.begin());
  batch.outputs[1].data[index] = 0;
}

/// It accepts every honest signature, and refuses every random one.
void only_compares(const pqbench_batch& batch, size_t index) {
  const Message message = message_of(batch, index);
  const bool is_accepted =
      message.is_signable() &&
      std::ranges::count(reference::failed_checks(params, fixed_item(batch.inputs[0], index),
                                                  message, fixed_item(batch.inputs[1], index)),
                         reference::Check::commitment) == 0;
  batch.outputs[0].data[index] = is_accepted ? 0 : 1;
}

template <void (*run_item)(const pqbench_batch&, size_t)>
pqbench_implementation entry(const char* op, const char* method) {
  const auto run = [](const void*, const pqbench_batch* batch, const char**) -> int {
    for (size_t index = 0; index < batch->count; ++index) {
      run_item(*batch, index);
    }
    return PQBENCH_OK;
  };
  return {"ml-dsa-44", op, method, nullptr, PQBENCH_HOST, 0, 0, nullptr, run};
}

const std::array entries{
    entry<honest>("sign", "honest"), entry<ignores_context>("sign", "ignores-context"),
    entry<remembers>("sign", "remembers"), entry<only_compares>("verify", "only-compares")};
const pqbench_plugin plugin{PQBENCH_PLUGIN_ABI, "signer", "1", entries.size(), entries.data()};

}  // namespace

const pqbench_plugin* pqbench_plugin_info() { return &plugin; }
