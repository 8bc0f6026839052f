#include "harness/check/checker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "schemes/common/reference/symmetric.hpp"

namespace pqbench {
namespace {

constexpr size_t guard_bytes = 4096;

/// No byte is 0x00 or 0xFF, the likeliest values of a stray write.
const Bytes& guard_pattern() {
  static const Bytes pattern = [] {
    Bytes bytes = seeded_bytes(0, "guards", 0, guard_bytes);
    std::ranges::transform(bytes, bytes.begin(), [](uint8_t byte) { return 0x80 + byte % 0x7F; });
    return bytes;
  }();
  return pattern;
}

}  // namespace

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
    bindings_[i] =
        add_buffer(spec.inputs[i], Watched::Role::input, data.inputs[i], implementation.from_host);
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
  } catch (const RangeError& error) {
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

void Checker::poison() {
  // The complement of the right answer: no byte that the job skips can pass.
  for (const Region& region : inverted_before_run_) {
    device_.fill(region, std::byte{0xFF});
  }
  ++runs_;
  for (const Region& region : scratch_) {
    device_.fill(region, static_cast<std::byte>(runs_));
  }
}

std::optional<std::string> Checker::find_fault() const {
  std::vector<Region> regions(watched_.size());
  std::ranges::transform(watched_, regions.begin(), &Watched::region);
  if (const auto mismatch = device_.find_mismatch(regions)) {
    return watched_[mismatch->region].describe(mismatch->offset);
  }
  return std::nullopt;
}

std::vector<std::optional<std::string>> Checker::wrong_items() const {
  std::vector<std::optional<std::string>> wrong(batch_);
  for (const Watched& watched : watched_) {
    if (watched.role != Watched::Role::output) {
      continue;
    }
    const Region& region = watched.region;
    std::vector<std::byte> actual(region.bytes);
    std::vector<std::byte> expected(region.period);
    device_.copy({actual.data(), region.data, actual.size()});
    device_.copy({expected.data(), region.pattern, expected.size()});
    for (size_t offset = 0; offset < actual.size(); ++offset) {
      std::optional<std::string>& verdict = wrong[offset / watched.item_bytes];
      if (actual[offset] != expected[offset % expected.size()] && !verdict) {
        verdict = fmt::format("{} is wrong at byte {}", watched.name, offset % watched.item_bytes);
      }
    }
  }
  return wrong;
}

std::string Checker::Watched::describe(size_t offset) const {
  switch (role) {
    case Role::output:
      return fmt::format("item {}: {} is wrong at byte {}", offset / item_bytes, name,
                         offset % item_bytes);
    case Role::input:
      return fmt::format("item {}: the input {} was changed at byte {}", offset / item_bytes, name,
                         offset % item_bytes);
    case Role::before_start:
      return fmt::format("a stray write to byte {} before the start of {}", guard_bytes - offset,
                         name);
    default:
      return fmt::format("a stray write to byte {} past the end of {}", offset + 1, name);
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
  const size_t bytes = buffer.items(batch_) * buffer.bytes;
  const size_t period = buffer.items(pool_) * buffer.bytes;
  const Region on_device{allocate_guarded(buffer.name, bytes, Place::device), bytes,
                         upload(items.first(period)), period};
  const bool is_output = role == Watched::Role::output;
  if (is_output || from_host) {
    inverted_before_run_.push_back(on_device);
  }
  Region checked = on_device;
  if (from_host) {
    checked.data = allocate_guarded(buffer.name, bytes, Place::pinned_host);
    if (is_output) {
      inverted_before_run_.push_back(checked);
    } else {
      watched_.push_back({role, buffer.name, buffer.bytes, on_device});
    }
  }
  watched_.push_back({role, buffer.name, buffer.bytes, checked});
  return {on_device.data, from_host ? checked.data : nullptr};
}

void Checker::add_workspace() {
  if (plan_.scratch().empty()) {
    return;
  }
  workspace_ = allocate(plan_.workspace_bytes(), Place::device);
  for (const auto [offset, bytes] : plan_.scratch()) {
    guard("scratch memory", workspace_ + offset, bytes);
    scratch_.push_back({workspace_ + offset, bytes, noise_, guard_bytes});
    device_bytes_ += bytes;
  }
}

}  // namespace pqbench
