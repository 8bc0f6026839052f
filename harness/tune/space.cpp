#include "harness/tune/space.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/errors.hpp"
#include "base/sizes.hpp"

namespace pqbench {
namespace {

constexpr std::array<unsigned, 10> tried_blocks{32, 64, 96, 128, 192, 256, 384, 512, 768, 1024};
constexpr std::array<size_t, 5> tried_slices{1, 2, 4, 8, 16};

/// The slices, how they or the stages overlap, and chaining. Then each stage has its kernel and
/// block, and its grid.
constexpr size_t batch_knobs = 3;
constexpr size_t stage_knobs = 2;

Plan plan_of(const Configuration& configuration, size_t slices) {
  const Implementation& implementation = *configuration.implementation;
  return {implementation.spec(), implementation.planner, configuration.batch, {slices}};
}

/// Grids from half a full device up to one pass over the work.
std::set<unsigned> tried_grids(size_t one_pass, size_t resident_blocks) {
  std::vector<size_t> grids{one_pass, divide_up(one_pass, 2), divide_up(one_pass, 4),
                            divide_up(one_pass, 8)};
  for (const size_t quarters : {2, 3, 4, 8, 16}) {
    grids.push_back(divide_up(quarters * resident_blocks, 4));
  }
  std::erase_if(grids, [&](size_t grid) {
    return grid > std::min<size_t>(one_pass, INT32_MAX) ||
           2 * grid < std::min(one_pass, resident_blocks);
  });
  return {grids.begin(), grids.end()};
}

class ScheduleKnobs {
 public:
  ScheduleKnobs(const Configuration& configuration, DeviceModel& device)
      : configuration_(configuration),
        device_(device),
        current_(Schedule::parse(*configuration.tuned)),
        plan_(plan_of(configuration, current_.slices)) {}

  std::vector<std::string> turn(size_t knob) && {
    if (knob == 0) {
      add_slices();
    } else if (knob == 1) {
      add_other_overlap();
    } else if (knob == 2) {
      add_other_chaining();
    } else if (const size_t stage = (knob - batch_knobs) / stage_knobs;
               (knob - batch_knobs) % stage_knobs == 0) {
      add_kernels_and_blocks(stage);
    } else {
      add_grids(stage);
    }
    return std::move(found_);
  }

 private:
  void add(const Schedule& schedule) { found_.push_back(schedule.text()); }

  /// Each stage keeps its kernel and its block.
  void add_slices() {
    for (const size_t wanted : tried_slices) {
      const Plan plan = plan_of(configuration_, wanted);
      if (plan.slice_count() == current_.slices) {
        continue;
      }
      Schedule schedule{.slices = plan.slice_count(), .stages = current_.stages};
      for (size_t i = 0; i < schedule.stages.size(); ++i) {
        StageSchedule& chosen = schedule.stages[i];
        const Stage& stage = plan.stages()[i];
        chosen.branch = 0;
        chosen.shape.grid = choose_grid(stage, *stage.find(chosen.mapping), chosen.shape.block,
                                        schedule.slices, device_);
      }
      add(schedule);
      add(with_other_overlap(plan, schedule));
    }
  }

  void add_other_overlap() { add(with_other_overlap(plan_, current_)); }

  void add_other_chaining() {
    if (current_.slices == 1 && current_.stages.size() > 1 && device_.properties().can_chain) {
      Schedule schedule = current_;
      schedule.is_chained = !schedule.is_chained;
      add(schedule);
      add(with_other_overlap(plan_, schedule));
    }
  }

  static Schedule with_other_overlap(const Plan& plan, Schedule schedule) {
    if (schedule.slices > 1) {
      schedule.is_staggered = !schedule.is_staggered;
    } else if (schedule.has_branches()) {
      std::ranges::for_each(schedule.stages, [](StageSchedule& stage) { stage.branch = 0; });
    } else {
      choose_branches(plan, schedule);
    }
    return schedule;
  }

  /// Another kernel is tried at its default block alone. If it wins, the next pass tries the rest.
  void add_kernels_and_blocks(size_t index) {
    const Stage& stage = plan_.stages()[index];
    for (const StageKernel& kernel : stage.kernels) {
      if (kernel.mapping != current_.stages[index].mapping) {
        add_block(index, kernel, kernel.kernel.traits.default_block);
        continue;
      }
      for (const unsigned block : tried_blocks) {
        add_block(index, kernel, block);
      }
    }
  }

  void add_block(size_t index, const StageKernel& kernel, unsigned block) {
    Schedule schedule = current_;
    schedule.stages[index].mapping = kernel.mapping;
    try {
      schedule.stages[index].shape = {
          choose_grid(plan_.stages()[index], kernel, block, schedule.slices, device_), block};
    } catch (const Unsupported&) {
      return;
    }
    add(schedule);
  }

  void add_grids(size_t index) {
    Schedule schedule = current_;
    Shape& shape = schedule.stages[index].shape;
    const StageKernel& kernel = *plan_.stages()[index].find(schedule.stages[index].mapping);
    const size_t one_pass = divide_up(std::max(kernel.threads, kernel.most_threads), shape.block);
    for (const unsigned grid :
         tried_grids(one_pass, device_.examine(kernel.kernel, shape.block).resident_blocks)) {
      shape.grid = grid;
      add(schedule);
    }
  }

  const Configuration& configuration_;
  DeviceModel& device_;
  Schedule current_;
  Plan plan_;
  std::vector<std::string> found_;
};

/// The parameters come first, and then the block and the grid.
std::vector<std::string> turn_launch_knob(const Configuration& configuration, size_t knob,
                                          const DeviceProperties& device) {
  const LaunchOptions& options = configuration.implementation->launch_options;
  const Launch current = parse_launch(*configuration.tuned);
  std::vector<std::string> found;
  const auto add = [&](Launch changes) {
    changes.insert(current.begin(), current.end());
    found.push_back(launch_text(changes));
  };
  if (knob < options.parameters.size()) {
    const auto& [name, values] = options.parameters[knob];
    for (const uint32_t value : values) {
      add({{name, value}});
    }
    return found;
  }
  const LaunchOptions::Shapes& shapes = *options.shapes;
  const size_t block = current.at("block");
  if (knob == options.parameters.size()) {
    const size_t threads = current.at("grid") * block;
    std::set<unsigned> blocks(tried_blocks.begin(), tried_blocks.end());
    blocks.insert({shapes.block_multiple, shapes.default_block});
    for (const unsigned other : blocks) {
      if (other % shapes.block_multiple == 0 && other <= shapes.max_block) {
        add({{"block", other}, {"grid", std::min<size_t>(divide_up(threads, other), INT32_MAX)}});
      }
    }
    return found;
  }
  // Its registers are unknown, so an SM is taken to hold 1,024 of its threads.
  const size_t resident_blocks = device.sm_count * (1024 / block);
  for (const unsigned grid : tried_grids(
           divide_up(configuration.batch * shapes.threads_per_item, block), resident_blocks)) {
    add({{"grid", grid}});
  }
  return found;
}

}  // namespace

std::string schedule_by_rules(const Configuration& configuration, DeviceModel& device) {
  const Implementation& implementation = *configuration.implementation;
  if (!implementation.has_schedule()) {
    return launch_text(implementation.launch_options.complete({}, configuration.batch));
  }
  const size_t slices = choose_slices(implementation.spec(), configuration.batch,
                                      implementation.from_host, device.properties());
  return choose_schedule(plan_of(configuration, slices), device).text();
}

size_t knob_count(const Configuration& configuration) {
  const Implementation& implementation = *configuration.implementation;
  if (implementation.has_schedule()) {
    return batch_knobs + stage_knobs * Schedule::parse(*configuration.tuned).stages.size();
  }
  const LaunchOptions& options = implementation.launch_options;
  return options.parameters.size() + (options.shapes ? 2 : 0);
}

std::vector<std::string> alternatives(const Configuration& configuration, size_t knob,
                                      DeviceModel& device) {
  std::vector<std::string> found = configuration.implementation->has_schedule()
                                       ? ScheduleKnobs(configuration, device).turn(knob)
                                       : turn_launch_knob(configuration, knob, device.properties());
  std::set<std::string> seen{*configuration.tuned};
  std::erase_if(found, [&](const std::string& text) { return !seen.insert(text).second; });
  return found;
}

void check_tuned(const Configuration& configuration) {
  const Implementation& implementation = *configuration.implementation;
  if (!implementation.has_schedule()) {
    std::ignore = implementation.launch_options.complete(parse_launch(*configuration.tuned),
                                                         configuration.batch);
    return;
  }
  const Schedule schedule = Schedule::parse(*configuration.tuned);
  const size_t slices = std::clamp<size_t>(schedule.slices, 1, Settings::most_slices);
  check_schedule(plan_of(configuration, slices), schedule);
}

}  // namespace pqbench
