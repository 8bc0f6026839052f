#include "harness/check/trial.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "base/sizes.hpp"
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

Trial::Trial(Device& device, const Implementation& implementation, const Dataset& data, size_t pool,
             size_t batch, size_t slices)
    : device_(device), pool_(pool), batch_(batch) {
  noise_ = upload(guard_pattern());
  const Workload& workload = *implementation.workload;
  std::vector<Placed> buffers;
  buffers.reserve(workload.outputs.size() + workload.inputs.size());
  for (size_t i = 0; i < workload.outputs.size(); ++i) {
    buffers.push_back(add_buffer(workload.outputs[i], Watched::Role::output, data.outputs[i],
                                 implementation.from_host));
  }
  for (size_t i = 0; i < workload.inputs.size(); ++i) {
    buffers.push_back(add_buffer(workload.inputs[i], Watched::Role::input, data.inputs[i],
                                 implementation.from_host));
  }
  // Whole warps' worth of items keep every slice as aligned as its kernels expect.
  const size_t length = round_up(divide_up(batch, slices), warp_size);
  for (size_t first = 0; first < batch; first += length) {
    add_slice(implementation, buffers, first, std::min(length, batch - first));
  }

  std::ranges::stable_sort(watched_, {}, &Watched::role);
  for (const Watched& watched : watched_) {
    if (watched.role != Watched::Role::output) {
      device_.fill(watched.region, std::byte{0});
      heartbeat();
    }
  }
}

Trial::Outcome Trial::run(Clock clock, bool flush_cache) {
  poison();
  if (flush_cache) {
    device_.flush_cache();
  }
  std::vector<double> times_ns = device_.run(job_, clock);
  heartbeat();
  return {std::move(times_ns), find_fault()};
}

void Trial::poison() {
  // The complement of the right answer: no byte that the job skips can pass.
  for (const Region& region : inverted_before_run_) {
    device_.fill(region, std::byte{0xFF});
  }
  ++runs_;
  for (const Region& region : scratch_) {
    device_.fill(region, static_cast<std::byte>(runs_));
  }
}

std::optional<std::string> Trial::find_fault() const {
  std::vector<Region> regions(watched_.size());
  std::ranges::transform(watched_, regions.begin(), &Watched::region);
  if (const auto mismatch = device_.find_mismatch(regions)) {
    return watched_[mismatch->region].describe(mismatch->offset);
  }
  return std::nullopt;
}

std::vector<std::optional<std::string>> Trial::wrong_items() const {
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

std::string Trial::Watched::describe(size_t offset) const {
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

std::byte* Trial::allocate(size_t bytes, Place place) {
  return memory_.emplace_back(device_.allocate(bytes, place)).get();
}

const std::byte* Trial::upload(ByteView bytes) {
  std::byte* copy = allocate(bytes.size(), Place::device);
  device_.copy({copy, std::as_bytes(bytes).data(), bytes.size()});
  return copy;
}

std::byte* Trial::allocate_guarded(const std::string& name, size_t bytes, Place place) {
  std::byte* start = allocate(bytes + 2 * guard_bytes, place) + guard_bytes;
  watched_.push_back({Watched::Role::before_start,
                      name,
                      1,
                      {start - guard_bytes, guard_bytes, noise_, guard_bytes}});
  watched_.push_back(
      {Watched::Role::past_end, name, 1, {start + bytes, guard_bytes, noise_, guard_bytes}});
  device_bytes_ += place == Place::device ? bytes : 0;
  return start;
}

Trial::Placed Trial::add_buffer(const Buffer& buffer, Watched::Role role, ByteView items,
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
  return {buffer,
          is_output,
          {on_device.data, buffer.shared ? 0 : buffer.bytes},
          from_host ? checked.data : nullptr};
}

void Trial::add_slice(const Implementation& implementation, const std::vector<Placed>& buffers,
                      size_t first, size_t count) {
  // A slice takes over the scratch of the one that it follows in its stream, and asks for no more.
  const size_t index = job_.slices.size();
  size_t next_reused = index % Job::streams * (scratch_.size() / Job::streams);
  Batch batch{.count = count, .buffers = {}, .allocate = [&](size_t items, size_t bytes) {
                if (index >= Job::streams) {
                  return scratch_.at(next_reused++).data;
                }
                std::byte* scratch =
                    allocate_guarded("scratch memory", items * bytes, Place::device);
                scratch_.push_back({scratch, items * bytes, noise_, guard_bytes});
                return scratch;
              }};
  Slice& slice = job_.slices.emplace_back();
  for (const auto& [buffer, is_output, whole, on_host] : buffers) {
    const size_t offset = first * whole.stride;
    const size_t bytes = buffer.items(count) * buffer.bytes;
    batch.buffers[buffer.name] = whole.from(offset);
    if (on_host == nullptr || (buffer.shared && index > 0)) {
      continue;
    }
    if (is_output) {
      slice.copies_out.push_back({on_host + offset, whole.base + offset, bytes});
    } else {
      (buffer.shared ? job_.shared_copies : slice.copies_in)
          .push_back({whole.base + offset, on_host + offset, bytes});
    }
  }
  slice.launches = implementation.plan(batch);
}

}  // namespace pqbench
