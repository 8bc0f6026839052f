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
    memory.emplace_back(buffer.is_variable ? 0 : buffer.items(count) * buffer.bytes);
  }
  return memory;
}

/// Moves the buffers of fixed length out of the record.
void store(const std::vector<Buffer>& buffers, Record& record, size_t index,
           std::vector<Bytes>& memory) {
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].is_variable || buffers[i].is_extents) {
      continue;
    }
    const Bytes value = std::move(record.at(buffers[i].name));
    if (value.size() != buffers[i].bytes) {
      throw std::logic_error(buffers[i].name + " does not have its buffer's size");
    }
    if (!buffers[i].shared || index == 0) {
      std::ranges::copy(value, memory[i].data() + index * value.size());
    }
  }
}

/// An item's place follows from the lengths of all before it, so these wait for every record.
void store_variable(size_t input, std::span<Record> records, Dataset& dataset) {
  const std::string& name = dataset.workload->spec.inputs[input].name;
  std::vector<Extent> extents;
  size_t total = 0;
  for (const Record& record : records) {
    extents.push_back({total, record.at(name).size()});
    total += extents.back().bytes;
  }
  Bytes& bytes = dataset.inputs[input];
  bytes.reserve(total);
  for (Record& record : records) {
    const Bytes value = std::move(record.at(name));
    bytes.insert(bytes.end(), value.begin(), value.end());
  }
  dataset.inputs[input + 1] = as_buffer(extents);
}

template <class Make>
Dataset collect(const Workload& workload, size_t count, Make make_record) {
  const Spec& spec = workload.spec;
  Dataset dataset{&workload, count, allocate(spec.inputs, count), allocate(spec.outputs, count)};
  const bool has_variable = std::ranges::any_of(spec.inputs, &Buffer::is_variable);
  std::vector<Record> rest(has_variable ? count : 0);
  parallel_for(count, [&](size_t index) {
    Record record = make_record(index);
    store(spec.inputs, record, index, dataset.inputs);
    store(spec.outputs, record, index, dataset.outputs);
    if (has_variable) {
      rest[index] = std::move(record);
    }
  });
  for (size_t i = 0; i < spec.inputs.size(); ++i) {
    if (spec.inputs[i].is_variable) {
      store_variable(i, rest, dataset);
    }
  }
  return dataset;
}

/// With variable inputs as long as the first item's.
size_t likely_item_bytes(const Workload& workload, uint64_t seed) {
  size_t bytes = workload.spec.bytes_moved();
  for (const Buffer& input : workload.spec.inputs) {
    if (input.is_variable) {
      bytes += workload.oracle.make_input(seed, 0).at(input.name).size();
    }
  }
  return bytes;
}

}  // namespace

std::vector<Extent> Dataset::extents_of(size_t input) const {
  std::vector<Extent> extents(count);
  std::ranges::copy(inputs.at(input + 1), reinterpret_cast<uint8_t*>(extents.data()));
  return extents;
}

size_t Dataset::total_bytes() const {
  size_t total = 0;
  for (const std::vector<Bytes>* buffers : {&inputs, &outputs}) {
    for (const Bytes& buffer : *buffers) {
      total += buffer.size();
    }
  }
  return total;
}

std::vector<Extent> lay_end_to_end(std::span<const Extent> items, size_t count) {
  std::vector<Extent> extents(count);
  size_t offset = 0;
  for (size_t i = 0; i < count; ++i) {
    extents[i] = {offset, items[i % items.size()].bytes};
    offset += extents[i].bytes;
  }
  return extents;
}

Bytes as_buffer(std::span<const Extent> extents) {
  const auto* first = reinterpret_cast<const uint8_t*>(extents.data());
  return {first, first + extents.size_bytes()};
}

Dataset make_pool(const Workload& workload, uint64_t seed, size_t count) {
  if (count * likely_item_bytes(workload, seed) > usable_memory() / 4) {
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
