#include "schemes/common/reference/oracle.hpp"

#include <algorithm>

namespace pqbench {

size_t item_bytes(const std::vector<Buffer>& buffers) {
  size_t bytes = 0;
  for (const Buffer& buffer : buffers) {
    bytes += buffer.shared ? 0 : buffer.bytes;
  }
  return bytes;
}

bool Workload::is_kem_op() const { return std::ranges::find(kem_ops, op) != kem_ops.end(); }

size_t Workload::bytes_moved() const { return item_bytes(inputs) + item_bytes(outputs); }

Record expected_outputs(const Workload& workload, const Record& inputs) {
  std::vector<ByteView> in;
  in.reserve(workload.inputs.size());
  for (const Buffer& buffer : workload.inputs) {
    in.emplace_back(inputs.at(buffer.name));
  }
  Record outputs;
  std::vector<ByteSpan> out;
  out.reserve(workload.outputs.size());
  for (const Buffer& buffer : workload.outputs) {
    out.emplace_back(outputs[buffer.name] = Bytes(buffer.bytes));
  }
  (workload.definition ? workload.definition : workload.reference)(in, out);
  return outputs;
}

}  // namespace pqbench
