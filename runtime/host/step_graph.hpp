// Streams that run nothing, and remember which steps must come before which.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/streams.hpp"

namespace pqbench {

class StepGraph : public Streams {
 public:
  void queue(size_t stream, Step step) override;
  void wait_for_stream(size_t stream, size_t other) override;
  void set_mark(size_t stream, size_t mark) override;
  void wait_for_mark(size_t stream, size_t mark) override;

  /// Names two steps that may run at once, though one writes memory that the other uses; or a step
  /// that the caller's stream does not wait for.
  [[nodiscard]] std::optional<std::string> find_race(const Plan& plan) const;

  /// Two orders that the streams allow. In the first, overlapping slices advance side by side. In
  /// the second, the next step is always the last to have been queued of those that are ready.
  [[nodiscard]] std::vector<Step> side_by_side() const;
  [[nodiscard]] std::vector<Step> latest_first() const;

 private:
  /// For each stream, how many of its steps are done.
  using Progress = std::array<size_t, side_streams + 1>;

  struct Node {
    Step step;
    size_t stream;
    Progress before;  ///< What is certain when it starts.

    [[nodiscard]] bool is_done_at(const Progress& progress) const {
      return before[stream] < progress[stream];
    }
  };

  void wait(size_t stream, const Progress& awaited);

  template <class Precedes>
  [[nodiscard]] std::vector<Step> in_order(Precedes precedes) const;

  std::vector<Node> nodes_;
  std::array<Progress, side_streams + 1> ends_{};  ///< What is certain when each stream is empty.
  std::map<size_t, Progress> marks_;
};

}  // namespace pqbench
