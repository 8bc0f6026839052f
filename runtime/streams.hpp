// Which stream takes each step of a batch, and which streams wait for which. The GPU's executor and
// the emulator's both follow this, so the emulator sees a fault in it.
#pragma once

#include "runtime/schedule.hpp"

namespace pqbench {

/// Work that overlaps forks from the caller's stream into so many others, and joins it again.
inline constexpr size_t side_streams = Plan::overlapping_slices;
/// The side streams are numbered from 0, and then comes this.
inline constexpr size_t callers_stream = side_streams;

/// When a kernel may start, beside the one before it in its stream.
enum class Start : uint8_t {
  after,   ///< Once that has ended.
  early,   ///< While that runs, but it then waits for its end.
  beside,  ///< While that runs, since it needs nothing of the kernels that may be running.
};

/// For a chained schedule that has no branches.
Start start_in_chain(const Plan& plan, size_t stage);

struct Step {
  enum class Kind : uint8_t { shared_copies, copies_in, stage, copies_out };

  Kind kind;
  size_t slice = 0;
  size_t stage = 0;
  Start start = Start::after;
};

/// Streams, as CUDA has them: each does what it is given in order.
class Streams {
 public:
  Streams() = default;
  Streams(const Streams&) = delete;
  Streams& operator=(const Streams&) = delete;
  virtual ~Streams() = default;

  virtual void queue(size_t stream, Step step) = 0;
  /// For all that the other holds now.
  virtual void wait_for_stream(size_t stream, size_t other) = 0;
  /// Names all that the stream holds now. There is a mark for each stage.
  virtual void set_mark(size_t stream, size_t mark) = 0;
  virtual void wait_for_mark(size_t stream, size_t mark) = 0;
};

/// Queues a whole batch, and allocates nothing. If `is_serial`, all goes into the caller's stream.
void assign_streams(const Plan& plan, const Schedule& schedule, bool is_serial, Streams& streams);

}  // namespace pqbench
