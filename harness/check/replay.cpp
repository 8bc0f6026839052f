#include "harness/check/replay.hpp"

#include <algorithm>

namespace pqbench {
namespace {

using Verdicts = std::vector<std::optional<std::string>>;

Verdicts replay_batch(Device& device, const Implementation& implementation,
                      std::span<const Record> records, const Scheduler& scheduler) {
  const size_t count = records.size();
  Checker checker(device, implementation, make_dataset(*implementation.workload, records), count,
                  count);
  const Schedule schedule = scheduler(checker.plan());
  const int thread_orders = implementation.backend == Backend::emulator ? 2 : 1;
  for (int run = 0; run < thread_orders; ++run) {
    if (const auto fault = checker.run(schedule)) {
      Verdicts verdicts = checker.wrong_items();
      // A stray write belongs to no record, and spoils them all.
      if (verdicts == Verdicts(count)) {
        std::ranges::fill(verdicts, fault);
      }
      return verdicts;
    }
  }
  return Verdicts(count);
}

}  // namespace

Verdicts replay(Device& device, const Implementation& implementation,
                std::span<const Record> records, const Scheduler& scheduler) {
  const bool shares_key = implementation.spec().shares_key();
  const size_t step = shares_key ? 1 : records.size();
  Verdicts verdicts;
  for (size_t first = 0; first < records.size(); first += step) {
    std::ranges::move(replay_batch(device, implementation, records.subspan(first, step), scheduler),
                      std::back_inserter(verdicts));
  }
  return verdicts;
}

}  // namespace pqbench
