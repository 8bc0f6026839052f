#include "runtime/host/step_graph.hpp"

#include <algorithm>
#include <deque>

namespace pqbench {
namespace {

struct Access {
  size_t region;
  bool writes;
};

std::vector<Access> accesses(const Plan& plan, Step step) {
  const Spec& spec = plan.spec();
  std::vector<Access> found;
  if (step.kind == Step::Kind::stage) {
    const Slice slice = plan.slice(step.slice);
    const PlannedStage& stage = slice.stages[step.stage];
    for (const size_t region : stage.touched) {
      found.push_back({region, stage.may_write(region, spec)});
    }
    return found;
  }
  for (size_t region = 0; region < spec.buffer_count(); ++region) {
    const bool is_input = region < spec.inputs.size();
    const Step::Kind copier = !is_input                           ? Step::Kind::copies_out
                              : spec.buffer(region).stride() == 0 ? Step::Kind::shared_copies
                                                                  : Step::Kind::copies_in;
    if (step.kind == copier) {
      found.push_back({region, is_input});
    }
  }
  return found;
}

/// The same for two slices only if the region is the same memory for both.
std::pair<size_t, size_t> identity(const Plan& plan, size_t slice, size_t region) {
  if (region >= plan.spec().buffer_count()) {
    return {plan.spec().buffer_count(), plan.scratch_of(slice, region).offset};
  }
  return {region, plan.spec().buffer(region).stride() == 0 ? 0 : slice};
}

std::string describe(const Plan& plan, Step step) {
  const std::string slice =
      plan.slice_count() > 1 ? " of slice " + std::to_string(step.slice) : std::string();
  switch (step.kind) {
    case Step::Kind::shared_copies:
      return "the copy of the shared inputs";
    case Step::Kind::copies_in:
      return "the copy in" + slice;
    case Step::Kind::copies_out:
      return "the copy out" + slice;
    default:
      return "stage " + plan.stages()[step.stage].name + slice;
  }
}

}  // namespace

void StepGraph::queue(size_t stream, Step step) {
  const bool is_beside = step.start == Start::beside;
  nodes_.push_back({step, stream, is_beside ? nodes_.back().before : ends_.at(stream)});
  ++ends_[stream][stream];
}

void StepGraph::wait_for_stream(size_t stream, size_t other) { wait(stream, ends_.at(other)); }

void StepGraph::set_mark(size_t stream, size_t mark) { marks_[mark] = ends_.at(stream); }

/// As in CUDA, a mark that was never set holds nothing up.
void StepGraph::wait_for_mark(size_t stream, size_t mark) { wait(stream, marks_[mark]); }

void StepGraph::wait(size_t stream, const Progress& awaited) {
  Progress& end = ends_.at(stream);
  std::ranges::transform(end, awaited, end.begin(), std::ranges::max);
}

std::optional<std::string> StepGraph::find_race(const Plan& plan) const {
  struct Use {
    const Node* node;
    bool writes;
  };
  // Of each piece of memory: its last write, and the reads since.
  std::map<std::pair<size_t, size_t>, std::vector<Use>> uses;
  for (const Node& node : nodes_) {
    if (!node.is_done_at(ends_[callers_stream])) {
      return "the caller's stream does not wait for " + describe(plan, node.step);
    }
    for (const auto [region, writes] : accesses(plan, node.step)) {
      std::vector<Use>& earlier = uses[identity(plan, node.step.slice, region)];
      for (const Use& use : earlier) {
        if ((writes || use.writes) && !use.node->is_done_at(node.before)) {
          return describe(plan, node.step) + " does not wait for " +
                 describe(plan, use.node->step) + ", and both use " + plan.region_name(region);
        }
      }
      if (writes) {
        earlier.clear();
      }
      earlier.push_back({&node, writes});
    }
  }
  return std::nullopt;
}

template <class Precedes>
std::vector<Step> StepGraph::in_order(Precedes precedes) const {
  std::array<std::deque<const Node*>, side_streams + 1> queues;
  for (const Node& node : nodes_) {
    queues[node.stream].push_back(&node);
  }
  std::vector<Step> order;
  for (Progress done{}; order.size() < nodes_.size();) {
    // One is always ready: the first to have been queued.
    const Node* next = nullptr;
    for (const auto& queue : queues) {
      if (!queue.empty() && std::ranges::equal(queue.front()->before, done, std::less_equal()) &&
          (next == nullptr || precedes(queue.front(), next))) {
        next = queue.front();
      }
    }
    order.push_back(next->step);
    queues[next->stream].pop_front();
    ++done[next->stream];
  }
  return order;
}

std::vector<Step> StepGraph::side_by_side() const {
  return in_order([](const Node* a, const Node* b) {
    return std::pair(a->step.kind, a->step.stage) < std::pair(b->step.kind, b->step.stage);
  });
}

std::vector<Step> StepGraph::latest_first() const { return in_order(std::greater()); }

}  // namespace pqbench
