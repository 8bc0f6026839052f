#include "harness/check/fresh_inputs.hpp"

#include <fmt/format.h>

#include <set>

#include "base/parallel.hpp"

namespace pqbench {
namespace {

constexpr size_t items_checked = 8;

/// The smallest pieces that leave an input valid, and enough of them to make the items distinct.
uint32_t piece_bytes(const Buffer& input) {
  if (input.name == field::sk) {
    return input.bytes;  // It holds a hash of itself.
  }
  if (input.bytes < 32) {
    return 1;
  }
  // Coefficients come in 1, 2 or 4 bytes, or in pairs of 12 bits.
  return input.bytes < 192 ? 4 : 12;
}

}  // namespace

FreshInputs::FreshInputs(Device& device, const Dataset& pool, const Job& job,
                         std::mt19937_64& random)
    : device_(device), workload_(*pool.workload), job_(job), random_(random) {
  for (size_t i = 0; i < workload_.spec.inputs.size(); ++i) {
    Memory& donors = donors_.emplace_back();
    if (const size_t bytes = Mixture::donor_count * workload_.spec.inputs[i].stride()) {
      donors = device.allocate(bytes, Place::device);
      device.copy({donors.get(), std::as_bytes(ByteView(pool.inputs[i])).data(), bytes});
    }
  }
}

void FreshInputs::write() {
  const size_t batch = job_.plan.batch();
  for (size_t i = 0; i < donors_.size(); ++i) {
    if (!donors_[i]) {
      continue;
    }
    const Buffer& input = workload_.spec.inputs[i];
    const Binding& place = job_.buffers[i];
    device_.mix(
        {place.device, batch, input.bytes, piece_bytes(input), donors_[i].get(), random_()});
    if (place.host != nullptr) {
      device_.copy({place.host, place.device, batch * input.bytes});
    }
  }
  std::set<size_t> indices{batch - 1};
  while (indices.size() < std::min(batch, items_checked)) {
    indices.insert(random_() % batch);
  }
  device_.wait();
  picked_.clear();
  for (const size_t index : indices) {
    picked_.push_back({index, read(0, donors_.size(), index)});
  }
}

Record FreshInputs::read(size_t first_buffer, size_t count, size_t item) const {
  Record record;
  for (size_t i = first_buffer; i < first_buffer + count; ++i) {
    const Buffer& buffer = workload_.spec.buffer(i);
    const Binding& place = job_.buffers[i];
    Bytes& value = record[buffer.name] = Bytes(buffer.bytes);
    device_.copy({reinterpret_cast<std::byte*>(value.data()),
                  (place.host != nullptr ? place.host : place.device) + item * buffer.stride(),
                  value.size()});
  }
  return record;
}

std::optional<std::string> FreshInputs::find_fault(Dump& dump) const {
  std::vector<WrongItem> items = picked_;
  parallel_for(items.size(),
               [&](size_t i) { items[i].expected = expected_outputs(workload_, items[i].inputs); });
  for (WrongItem& item : items) {
    item.actual = read(donors_.size(), workload_.spec.outputs.size(), item.index);
    for (const auto& [name, actual] : item.actual) {
      if (const auto difference = describe_difference(name, item.expected.at(name), actual)) {
        return fmt::format("on inputs that are new and all distinct, item {}: {}{}", item.index,
                           *difference, dump.write([&] { return item; }));
      }
    }
  }
  return std::nullopt;
}

}  // namespace pqbench
