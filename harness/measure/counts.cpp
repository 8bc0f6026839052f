#include "harness/measure/counts.hpp"

#include <algorithm>

#include "harness/check/checker.hpp"
#include "kernels/hw/emulated/emulator.hpp"
#include "runtime/rules.hpp"

namespace pqbench {
namespace {

/// Fills every method's tiles and its default block, so that no padding is counted.
constexpr size_t batch = 64;

const Implementation* host_copy(const Implementation& implementation) {
  const auto& all = all_implementations();
  const auto found = std::ranges::find_if(all, [&](const Implementation& other) {
    return other.backend == Backend::emulator && other.workload == implementation.workload &&
           other.variant == implementation.variant;
  });
  return found == all.end() ? nullptr : &*found;
}

}  // namespace

std::optional<Counts> count_operations(const Implementation& implementation) {
  const Workload& workload = *implementation.workload;
  const bool is_counted = workload.oracle.is_counted && !implementation.origin.is_plugin();
  const Implementation* copy = is_counted ? host_copy(implementation) : nullptr;
  if (copy == nullptr) {
    return std::nullopt;
  }
  const auto host = open_host_device(Backend::cpu);
  const Checker memory(*host, *copy, make_pool(workload, 0, 1), 1, batch);
  const Plan& plan = memory.plan();
  const Job job = memory.job(choose_schedule(plan, host->executor()));
  emulator::WorkCounts work;
  for (size_t i = 0; i < plan.stages().size(); ++i) {
    const PlannedStage& stage = plan.stages()[i];
    const StageSchedule& scheduled = job.schedule.stages[i];
    Plan::Arguments arguments;
    plan.bind(plan.slice(0), stage, job.buffers, job.workspace, arguments);
    emulator::count_work(
        {stage.name.c_str(), stage.find(scheduled.mapping)->kernel, scheduled.shape, &arguments},
        work);
  }
  const auto per_item = [&](Work kind) { return static_cast<double>(work[kind]) / batch; };
  return Counts{per_item(Work::multiplication), per_item(Work::addition),
                per_item(Work::tile_product), per_item(Work::mma)};
}

}  // namespace pqbench
