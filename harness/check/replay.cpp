#include "harness/check/replay.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pqbench {
namespace {

using Verdicts = std::vector<std::optional<std::string>>;

Verdicts replay_batch(Device& device, const Implementation& implementation,
                      std::span<const Record> records, const Scheduler& scheduler, Dump& dump) {
  const size_t count = records.size();
  Checker checker(device, implementation, make_dataset(*implementation.workload, records), count,
                  count);
  const Schedule schedule = scheduler(checker.plan());
  checker.dump_to(dump);
  // Two runs have opposite poisons, and on the emulator opposite orders.
  const int runs = implementation.is_reference() ? 1 : 2;
  for (int run = 0; run < runs; ++run) {
    if (const auto fault = checker.run(schedule)) {
      Verdicts verdicts = checker.wrong_items();
      // A stray write belongs to no record, and spoils them all.
      if (verdicts == Verdicts(count)) {
        std::ranges::fill(verdicts, fault);
      }
      // The fault is one record's verdict with more said: how much is wrong, and where it is
      // dumped.
      for (size_t i = 0; i < count; ++i) {
        if (const std::string item = fmt::format("item {}: ", i);
            verdicts[i] && fault->starts_with(item + *verdicts[i])) {
          verdicts[i] = fault->substr(item.size());
        }
      }
      return verdicts;
    }
  }
  return Verdicts(count);
}

}  // namespace

Verdicts replay(Device& device, const Implementation& implementation,
                std::span<const Record> records, const Scheduler& scheduler, Dump& dump) {
  const bool shares_key = implementation.spec().shares_key();
  const size_t step = shares_key ? 1 : records.size();
  Verdicts verdicts;
  for (size_t first = 0; first < records.size(); first += step) {
    std::ranges::move(
        replay_batch(device, implementation, records.subspan(first, step), scheduler, dump),
        std::back_inserter(verdicts));
  }
  return verdicts;
}

}  // namespace pqbench
