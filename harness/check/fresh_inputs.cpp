#include "harness/check/fresh_inputs.hpp"

#include <fmt/format.h>

#include <set>

#include "base/parallel.hpp"
#include "schemes/signature_fields.hpp"

namespace pqbench {
namespace {

constexpr size_t items_checked = 8;

/// The smallest pieces that leave an input valid, and enough of them to make the items distinct.
uint32_t piece_bytes(const Buffer& input, size_t item_bytes) {
  // A secret key holds a hash of itself. A malformed signature can be refused with little work.
  if (input.name == field::sk || input.name == field::signature) {
    return item_bytes;
  }
  if (item_bytes < 32) {
    return 1;
  }
  // Coefficients come in 1, 2 or 4 bytes, or in pairs of 12 bits.
  return item_bytes < 192 ? 4 : 12;
}

/// Any bytes make a variable input, so it is mixed as if all its items had their mean length.
size_t mixed_item_bytes(const Dataset& pool, size_t index) {
  const Buffer& input = pool.workload->spec.inputs[index];
  if (input.is_extents || input.name == field::message_form) {
    return 0;
  }
  return input.is_variable ? pool.inputs[index].size() / pool.count : input.stride();
}

}  // namespace

FreshInputs::FreshInputs(Device& device, const Dataset& pool, const Job& job,
                         std::mt19937_64& random)
    : device_(device), workload_(*pool.workload), job_(job), random_(random) {
  for (size_t i = 0; i < workload_.spec.inputs.size(); ++i) {
    Donors& donors = donors_.emplace_back();
    donors.item_bytes = mixed_item_bytes(pool, i);
    if (const size_t bytes = Mixture::donor_count * donors.item_bytes) {
      donors.memory = device.allocate(bytes, Place::device);
      device.copy({donors.memory.get(), std::as_bytes(ByteView(pool.inputs[i])).data(), bytes});
    }
  }
}

void FreshInputs::write() {
  const size_t batch = job_.plan.batch();
  for (size_t i = 0; i < donors_.size(); ++i) {
    const auto& [donors, item_bytes] = donors_[i];
    const Buffer& input = workload_.spec.inputs[i];
    const Binding& place = job_.buffers[i];
    if (item_bytes == 0 || (input.is_variable && place.variable_bytes < item_bytes)) {
      continue;
    }
    const size_t items = input.is_variable ? place.variable_bytes / item_bytes : batch;
    device_.mix(
        {place.device, items, item_bytes, piece_bytes(input, item_bytes), donors.get(), random_()});
    if (place.host != nullptr) {
      device_.copy({place.host, place.device, items * item_bytes});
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

void FreshInputs::read_bytes(size_t buffer, size_t offset, std::span<std::byte> to) const {
  const Binding& place = job_.buffers[buffer];
  if (!to.empty()) {
    device_.copy(
        {to.data(), (place.host != nullptr ? place.host : place.device) + offset, to.size()});
  }
}

Record FreshInputs::read(size_t first_buffer, size_t count, size_t item) const {
  Record record;
  for (size_t i = first_buffer; i < first_buffer + count; ++i) {
    const Buffer& buffer = workload_.spec.buffer(i);
    if (buffer.is_extents) {
      continue;
    }
    Extent extent{item * buffer.stride(), buffer.bytes};
    if (buffer.is_variable) {
      read_bytes(i + 1, item * sizeof(Extent), std::as_writable_bytes(std::span(&extent, 1)));
    }
    Bytes& value = record[buffer.name] = Bytes(extent.bytes);
    read_bytes(i, extent.offset, std::as_writable_bytes(ByteSpan(value)));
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
