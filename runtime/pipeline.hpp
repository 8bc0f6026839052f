// The base of a scheme's pipelines: a batch, and the stages planned for it so far.
#pragma once

#include "kernels/hw/hw.hpp"
#include "runtime/planner.hpp"

namespace pqbench::PQ_TARGET {

class StageList {
 public:
  explicit StageList(const Batch& batch) : batch_(batch), count_(batch.count) {}

 protected:
  /// Plans an operation by calling `add_stages` on a new pipeline.
  template <class Pipeline>
  static Planner planner(void (Pipeline::*add_stages)()) {
    return [add_stages](const Batch& batch) {
      Pipeline pipeline(batch);
      (pipeline.*add_stages)();
      return std::move(pipeline.launches_);
    };
  }

  void add(Launch launch) { launches_.push_back(std::move(launch)); }

  /// The stage that holds the method, with a warp to an item.
  template <class K>
  void add_product(const char* name, const typename K::Args& args) {
    add(method_stage(hw::launch_by_warp<K>(name, args)));
  }

  const Batch& batch_;
  size_t count_;
  std::vector<Launch> launches_;
};

}  // namespace pqbench::PQ_TARGET
