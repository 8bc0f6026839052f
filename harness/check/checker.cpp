#include "harness/check/checker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "schemes/common/reference/symmetric.hpp"

namespace pqbench {
namespace {

constexpr size_t guard_bytes = 4096;
constexpr size_t most_bytes_read_at_once = size_t{1} << 24;

/// No byte is 0x00 or 0xFF, the likeliest values of a stray write.
const Bytes& guard_pattern() {
  static const Bytes pattern = [] {
    Bytes bytes = seeded_bytes(0, "guards", 0, guard_bytes);
    std::ranges::transform(bytes, bytes.begin(), [](uint8_t byte) { return 0x80 + byte % 0x7F; });
    return bytes;
  }();
  return pattern;
}

Bytes peek(Device& device, const std::byte* from, size_t count) {
  Bytes bytes(count);
  if (count > 0) {
    device.peek({reinterpret_cast<std::byte*>(bytes.data()), from, count});
  }
  return bytes;
}

}  // namespace

std::pair<size_t, size_t> Checker::Watched::locate(size_t offset) const {
  if (pool_extents.empty()) {
    return {offset / item_bytes, offset % item_bytes};
  }
  const size_t phase = offset % region.period;
  // Empty items start where the next does, so it is the last to start here or before.
  const auto item = std::prev(std::ranges::upper_bound(pool_extents, phase, {}, &Extent::offset));
  return {offset / region.period * pool_extents.size() + (item - pool_extents.begin()),
          phase - item->offset};
}

Checker::Checker(Device& device, const Implementation& implementation, const Dataset& data,
                 size_t pool, size_t batch, size_t slices)
    : device_(device),
      pool_(pool),
      batch_(batch),
      plan_(implementation.spec(), implementation.planner, batch, {slices, guard_bytes}) {
  noise_ = upload(guard_pattern());
  const Spec& spec = implementation.spec();
  bindings_.resize(spec.buffer_count());
  for (size_t i = 0; i < spec.outputs.size(); ++i) {
    bindings_[spec.inputs.size() + i] = add_buffer(spec.outputs[i], Watched::Role::output,
                                                   data.outputs[i], implementation.from_host);
  }
  for (size_t i = 0; i < spec.inputs.size(); ++i) {
    if (spec.inputs[i].is_variable) {
      add_variable_input(data, i, implementation.from_host);
    } else if (!spec.inputs[i].is_extents) {
      bindings_[i] = add_buffer(spec.inputs[i], Watched::Role::input, data.inputs[i],
                                implementation.from_host);
    }
  }
  add_workspace();

  std::ranges::stable_sort(watched_, {}, &Watched::role);
  for (const Watched& watched : watched_) {
    if (watched.role != Watched::Role::output) {
      device_.fill(watched.region, std::byte{0});
      heartbeat();
    }
  }
}

std::optional<std::string> Checker::run(const Schedule& schedule) {
  Executor& executor = device_.executor();
  executor.prepare(plan_, schedule);
  poison();
  std::optional<std::string> out_of_range;
  try {
    executor.enqueue(plan_, schedule, bindings_, workspace_, device_.stream());
  } catch (const KernelFault& error) {
    out_of_range = error.what();
  }
  device_.wait();
  heartbeat();
  const std::optional<std::string> fault = find_fault();
  if (fault && out_of_range) {
    return *fault + "; " + *out_of_range;
  }
  return fault ? fault : out_of_range;
}

std::byte Checker::poison_mask() const {
  const unsigned run = runs_ - 1;
  return static_cast<std::byte>(run / 2 * 37 ^ (run % 2 == 1 ? 0xFF : 0));
}

void Checker::poison() {
  ++runs_;
  for (const Region& region : poisoned_) {
    device_.fill(region, poison_mask());
  }
}

void Checker::restore_inputs() {
  for (const Watched& watched : watched_) {
    if (watched.role == Watched::Role::input) {
      device_.fill(watched.region, std::byte{0});
    }
  }
}

void Checker::start_check() {
  std::vector<Region> regions(watched_.size());
  std::ranges::transform(watched_, regions.begin(), &Watched::region);
  device_.compare(regions);
}

std::optional<std::string> Checker::find_fault() {
  start_check();
  if (const auto mismatch = device_.first_mismatch()) {
    return describe(watched_[mismatch->region], mismatch->offset);
  }
  return std::nullopt;
}

void Checker::read_items(const Watched& buffer, size_t first, size_t last,
                         const ItemVisitor& visit) const {
  const size_t size = buffer.item_bytes;
  const Bytes pool = peek(device_, buffer.region.pattern, buffer.region.period);
  const size_t step = std::max<size_t>(1, most_bytes_read_at_once / size);
  for (size_t start = first; start < last; start += step) {
    const size_t count = std::min(step, last - start);
    const Bytes actual = peek(device_, buffer.region.data + start * size, count * size);
    for (size_t i = 0; i < count; ++i) {
      visit(start + i, ByteView(pool).subspan((start + i) * size % pool.size(), size),
            ByteView(actual).subspan(i * size, size));
    }
    heartbeat();
  }
}

bool Checker::are_outputs_ready() const {
  return std::ranges::none_of(wrong_items(), [](const auto& fault) { return fault.has_value(); });
}

std::vector<std::optional<std::string>> Checker::wrong_items() const {
  std::vector<std::optional<std::string>> wrong(batch_);
  for (const Watched& watched : watched_) {
    if (watched.role == Watched::Role::output) {
      read_items(watched, 0, batch_, [&](size_t index, ByteView expected, ByteView actual) {
        if (!wrong[index]) {
          wrong[index] = describe_difference(watched.name, expected, actual);
        }
      });
    }
  }
  return wrong;
}

WrongItem Checker::read_wrong_item(size_t index) const {
  WrongItem item{index};
  for (const Watched& watched : watched_) {
    if (watched.role > Watched::Role::input) {
      continue;
    }
    if (!watched.pool_extents.empty()) {
      const auto [offset, bytes] = watched.pool_extents[index % pool_];
      item.inputs[watched.name] = peek(device_, watched.region.pattern + offset, bytes);
      continue;
    }
    const size_t own = index % (watched.region.bytes / watched.item_bytes);  // 0, if shared.
    read_items(watched, own, own + 1, [&](size_t, ByteView expected, ByteView actual) {
      const bool is_output = watched.role == Watched::Role::output;
      (is_output ? item.expected : item.inputs)[watched.name] = {expected.begin(), expected.end()};
      if (is_output) {
        item.actual[watched.name] = {actual.begin(), actual.end()};
      }
    });
  }
  for (const Buffer& input : plan_.spec().inputs) {
    if (input.is_extents) {
      item.inputs.erase(input.name);  // They say nothing of the item alone.
    }
  }
  return item;
}

std::string Checker::describe_output(const Watched& output, size_t item) const {
  const auto mask = static_cast<uint8_t>(poison_mask());
  std::optional<std::string> first;
  WrongBytes wrong;
  read_items(output, item, batch_, [&](size_t index, ByteView expected, ByteView actual) {
    if (index == item) {
      first = describe_difference(output.name, expected, actual);
    }
    wrong.add(expected, actual, [&](size_t offset) {
      return guard_pattern()[(index * output.item_bytes + offset) % guard_bytes] ^ mask;
    });
  });
  if (!first) {
    return fmt::format("item {}: {} was still being written after the timed window had closed",
                       item, output.name);
  }
  return fmt::format("item {}: {}; {}{}", item, *first, wrong.describe(batch_),
                     dump_ != nullptr ? dump_->write([&] { return read_wrong_item(item); }) : "");
}

std::string Checker::describe(const Watched& watched, size_t offset) const {
  const auto [item, byte] = watched.locate(offset);
  switch (watched.role) {
    case Watched::Role::output:
      return describe_output(watched, item);
    case Watched::Role::input:
      return fmt::format("item {}: the input {} was changed at byte {}", item, watched.name, byte);
    case Watched::Role::before_start:
      return fmt::format("a stray write to byte {} before the start of {}", guard_bytes - offset,
                         watched.name);
    default:
      return fmt::format("a stray write to byte {} past the end of {}", offset + 1, watched.name);
  }
}

std::byte* Checker::allocate(size_t bytes, Place place) {
  return memory_.emplace_back(device_.allocate(bytes, place)).get();
}

const std::byte* Checker::upload(ByteView bytes) {
  std::byte* copy = allocate(bytes.size(), Place::device);
  device_.copy({copy, std::as_bytes(bytes).data(), bytes.size()});
  return copy;
}

void Checker::guard(const std::string& name, std::byte* start, size_t bytes) {
  watched_.push_back({Watched::Role::before_start,
                      name,
                      1,
                      {start - guard_bytes, guard_bytes, noise_, guard_bytes}});
  watched_.push_back(
      {Watched::Role::past_end, name, 1, {start + bytes, guard_bytes, noise_, guard_bytes}});
}

std::byte* Checker::allocate_guarded(const std::string& name, size_t bytes, Place place) {
  std::byte* start = allocate(bytes + 2 * guard_bytes, place) + guard_bytes;
  guard(name, start, bytes);
  device_bytes_ += place == Place::device ? bytes : 0;
  return start;
}

Binding Checker::add_buffer(const Buffer& buffer, Watched::Role role, ByteView items,
                            bool from_host) {
  return place({role, buffer.name, buffer.bytes, {}}, buffer.items(batch_) * buffer.bytes,
               items.first(buffer.items(pool_) * buffer.bytes), from_host);
}

/// Each item of the batch gets bytes of its own, so the extents never repeat.
void Checker::add_variable_input(const Dataset& data, size_t input, bool from_host) {
  const std::vector<Buffer>& inputs = plan_.spec().inputs;
  std::vector<Extent> in_pool = data.extents_of(input);
  in_pool.resize(pool_);
  const auto end_of = [](Extent last) { return last.offset + last.bytes; };
  const size_t period = end_of(in_pool.back());
  const size_t bytes = (batch_ - 1) / pool_ * period + end_of(in_pool[(batch_ - 1) % pool_]);
  bindings_[input] = place({Watched::Role::input, inputs[input].name, 0, {}, in_pool}, bytes,
                           ByteView(data.inputs[input]).first(period), from_host);
  bindings_[input].variable_bytes = bytes;
  const Bytes extents = as_buffer(lay_end_to_end(in_pool, batch_));
  bindings_[input + 1] = place({Watched::Role::input, inputs[input + 1].name, sizeof(Extent), {}},
                               extents.size(), extents, from_host);
}

Binding Checker::place(Watched buffer, size_t bytes, ByteView pattern, bool from_host) {
  std::byte* on_device = allocate_guarded(buffer.name, bytes, Place::device);
  // Where every item is empty there is nothing to repeat, but a period may not be 0.
  buffer.region = pattern.empty() ? Region{on_device, 0, noise_, guard_bytes}
                                  : Region{on_device, bytes, upload(pattern), pattern.size()};
  const bool is_output = buffer.role == Watched::Role::output;
  if (is_output || from_host) {
    poisoned_.push_back({on_device, bytes, noise_, guard_bytes});
  }
  std::byte* on_host = nullptr;
  if (from_host) {
    on_host = allocate_guarded(buffer.name, bytes, Place::pinned_host);
    if (is_output) {
      poisoned_.push_back({on_host, bytes, noise_, guard_bytes});
    } else {
      watched_.push_back(buffer);
    }
    buffer.region.data = on_host;
  }
  watched_.push_back(std::move(buffer));
  return {on_device, on_host};
}

void Checker::add_workspace() {
  if (plan_.scratch().empty()) {
    return;
  }
  workspace_ = allocate(plan_.workspace_bytes(), Place::device);
  for (const auto [offset, bytes] : plan_.scratch()) {
    guard("scratch memory", workspace_ + offset, bytes);
    poisoned_.push_back({workspace_ + offset, bytes, noise_, guard_bytes});
    device_bytes_ += bytes;
  }
}

}  // namespace pqbench
