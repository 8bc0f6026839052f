// The base of every planner with several stages. A pipeline is a class with a member function for
// each operation, which adds that operation's stages in an order that would be right on one stream.
#pragma once

#include <utility>

#include "runtime/catalogue.hpp"
#include "runtime/launch.hpp"

namespace pqbench::PQ_TARGET {

class Pipeline {
 public:
  explicit Pipeline(const Batch& batch) : batch_(batch), count_(batch.count) {}

  /// Plans an operation by calling `add_stages` on a `Derived(batch, context...)`.
  template <class Derived, class... Context>
  static Planner planner(void (Derived::*add_stages)(), Context... context) {
    return [=](const Batch& batch) {
      Derived pipeline(batch, context...);
      (pipeline.*add_stages)();
      return std::move(pipeline.stages_);
    };
  }

 protected:
  void add(StageKind kind, Stage stage) {
    stage.kind = kind;
    stages_.push_back(std::move(stage));
  }

  /// Stages that have their kinds already.
  void add(const std::vector<Stage>& stages) {
    stages_.insert(stages_.end(), stages.begin(), stages.end());
  }

  void add_method_stage(Stage stage) { stages_.push_back(method_stage(std::move(stage))); }

  const Batch& batch_;
  size_t count_;

 private:
  std::vector<Stage> stages_;
};

}  // namespace pqbench::PQ_TARGET
