#include "runtime/streams.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace pqbench {
namespace {

static_assert(Schedule::max_branches <= side_streams);

void fork(Streams& streams, size_t used) {
  for (size_t stream = 0; stream < used; ++stream) {
    streams.wait_for_stream(stream, callers_stream);
  }
}

void join(Streams& streams, size_t used) {
  for (size_t stream = 0; stream < used; ++stream) {
    streams.wait_for_stream(callers_stream, stream);
  }
}

void queue_slice(const Plan& plan, size_t slice, size_t stream, Streams& streams,
                 bool is_chained = false) {
  streams.queue(stream, {Step::Kind::copies_in, slice});
  for (size_t stage = 0; stage < plan.stages().size(); ++stage) {
    streams.queue(stream, {Step::Kind::stage, slice, stage,
                           is_chained ? start_in_chain(plan, stage) : Start::after});
  }
  streams.queue(stream, {Step::Kind::copies_out, slice});
}

/// A slice follows the one whose scratch memory it takes over, in the same stream.
void queue_overlapping_slices(const Plan& plan, Streams& streams) {
  const size_t used = std::min(plan.slice_count(), side_streams);
  fork(streams, used);
  for (size_t slice = 0; slice < plan.slice_count(); ++slice) {
    queue_slice(plan, slice, slice % side_streams, streams);
  }
  join(streams, used);
}

/// The branches' first kernels race to the SMs, and a block that has started is never moved. One
/// with many sponges to a warp keeps its SMs for long, so it is queued after the trunk's.
bool yields_to_next(const Plan& plan, const Schedule& schedule, size_t stage) {
  if (stage + 1 == schedule.stages.size()) {
    return false;
  }
  const StageSchedule& side = schedule.stages[stage];
  return plan.stages()[stage].after.empty() && plan.stages()[stage + 1].after.empty() &&
         side.branch != 0 && (side.mapping == Mapping::thread || side.mapping == Mapping::sliced) &&
         schedule.stages[stage + 1].branch == 0;
}

size_t stage_queued_at(const Plan& plan, const Schedule& schedule, size_t turn) {
  if (yields_to_next(plan, schedule, turn)) {
    return turn + 1;
  }
  return turn > 0 && yields_to_next(plan, schedule, turn - 1) ? turn - 1 : turn;
}

/// Every dependency that crosses branches gets a mark, so any choice of branches is safe.
void queue_branches(const Plan& plan, const Schedule& schedule, Streams& streams) {
  const std::vector<StageSchedule>& scheduled = schedule.stages;
  const size_t used = std::ranges::max_element(scheduled, {}, &StageSchedule::branch)->branch + 1;
  streams.queue(callers_stream, {Step::Kind::copies_in});
  fork(streams, used);
  std::array<bool, side_streams> has_kernel{};
  for (size_t turn = 0; turn < scheduled.size(); ++turn) {
    const size_t stage = stage_queued_at(plan, schedule, turn);
    const size_t stream = scheduled[stage].branch;
    for (const size_t earlier : plan.stages()[stage].after) {
      if (scheduled[earlier].branch != stream) {
        streams.wait_for_mark(stream, earlier);
      }
    }
    const bool follows = std::exchange(has_kernel.at(stream), true) && schedule.is_chained;
    streams.queue(stream, {Step::Kind::stage, 0, stage, follows ? Start::early : Start::after});
    streams.set_mark(stream, stage);
  }
  join(streams, used);
  streams.queue(callers_stream, {Step::Kind::copies_out});
}

}  // namespace

/// A stage that waits lets the next one start only afterwards. So the kernels that may be running
/// are the last one that waited, and those since.
Start start_in_chain(const Plan& plan, size_t stage) {
  size_t last_waiting = 0;
  for (size_t i = 1; i <= stage; ++i) {
    const std::vector<size_t>& after = plan.stages()[i].after;
    if (!after.empty() && std::ranges::max(after) >= last_waiting) {
      last_waiting = i;
    }
  }
  return stage == 0 ? Start::after : last_waiting == stage ? Start::early : Start::beside;
}

void assign_streams(const Plan& plan, const Schedule& schedule, bool is_serial, Streams& streams) {
  streams.queue(callers_stream, {Step::Kind::shared_copies});
  if (!is_serial && schedule.has_branches()) {
    queue_branches(plan, schedule, streams);
  } else if (!is_serial && schedule.slices > 1) {
    queue_overlapping_slices(plan, streams);
  } else {
    for (size_t slice = 0; slice < plan.slice_count(); ++slice) {
      queue_slice(plan, slice, callers_stream, streams, !is_serial && schedule.is_chained);
    }
  }
}

}  // namespace pqbench
