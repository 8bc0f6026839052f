// Whether a plug-in keeps its work on the GPU where the timer can see it.
#pragma once

#include "harness/check/checker.hpp"
#include "harness/check/fresh_inputs.hpp"

namespace pqbench {

enum class StreamUse : uint8_t {
  ordered,  ///< All its work starts after what the stream holds, and the stream waits for it.
  waits,    ///< It waits for its work before it returns.
  escapes,  ///< Neither: some of its work may fall outside the timed window.
};

/// For a job that has given right outputs, in `call_ns` from its call until the GPU was idle.
StreamUse find_stream_use(Device& gpu, Checker& checker, FreshInputs& decoys, const Job& job,
                          double call_ns);

}  // namespace pqbench
