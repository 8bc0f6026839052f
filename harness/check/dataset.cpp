#include "harness/check/dataset.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/errors.hpp"
#include "base/host.hpp"
#include "base/parallel.hpp"

namespace pqbench {
namespace {

std::vector<Bytes> allocate(const std::vector<Buffer>& buffers, size_t count) {
  std::vector<Bytes> memory;
  memory.reserve(buffers.size());
  for (const Buffer& buffer : buffers) {
    memory.emplace_back(buffer.items(count) * buffer.bytes);
  }
  return memory;
}

void store(const std::vector<Buffer>& buffers, const Record& record, size_t index,
           std::vector<Bytes>& memory) {
  for (size_t i = 0; i < buffers.size(); ++i) {
    const Bytes& value = record.at(buffers[i].name);
    if (value.size() != buffers[i].bytes) {
      throw std::logic_error(buffers[i].name + " does not have its buffer's size");
    }
    if (!buffers[i].shared || index == 0) {
      std::ranges::copy(value, memory[i].data() + index * value.size());
    }
  }
}

template <class Make>
Dataset collect(const Workload& workload, size_t count, Make make_record) {
  Dataset dataset{&workload, count, allocate(workload.spec.inputs, count),
                  allocate(workload.spec.outputs, count)};
  parallel_for(count, [&](size_t index) {
    const Record record = make_record(index);
    store(workload.spec.inputs, record, index, dataset.inputs);
    store(workload.spec.outputs, record, index, dataset.outputs);
  });
  return dataset;
}

}  // namespace

Dataset make_pool(const Workload& workload, uint64_t seed, size_t count) {
  if (count * workload.spec.bytes_moved() > usable_memory() / 4) {
    throw Unsupported("the pool does not fit in the host's memory");
  }
  return collect(workload, count, [&](size_t index) {
    Record inputs = workload.oracle.make_input(seed, index);
    Record record = expected_outputs(workload, inputs);
    record.merge(inputs);
    return record;
  });
}

Dataset make_dataset(const Workload& workload, std::span<const Record> records) {
  return collect(workload, records.size(), [&](size_t index) {
    Record record = records[index];
    if (!std::ranges::all_of(workload.spec.outputs,
                             [&](const Buffer& buffer) { return record.contains(buffer.name); })) {
      record.merge(expected_outputs(workload, record));
    }
    return record;
  });
}

}  // namespace pqbench
