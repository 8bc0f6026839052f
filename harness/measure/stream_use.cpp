#include "harness/measure/stream_use.hpp"

#include <algorithm>
#include <thread>

#include "base/parallel.hpp"
#include "harness/measure/timer/gate.hpp"
#include "runtime/cuda/handles.hpp"

namespace pqbench {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

class Probe {
 public:
  Probe(Device& gpu, Checker& checker, const Job& job, double call_ns)
      : gpu_(gpu),
        checker_(checker),
        job_(job),
        patience_(patience_for(call_ns)),
        flags_(Gate::make_flags(gpu)) {}

  /// The true inputs arrive only behind the gate, so work that starts early reads decoys. The check
  /// follows in the stream, so work that ends late is missed. Empty if the gate did not hold.
  std::optional<bool> is_right_in_order(FreshInputs& decoys) {
    decoys.write();
    Gate gate(gpu_, flags_, patience_);
    checker_.restore_inputs();
    checker_.poison();
    launch();
    checker_.start_check();
    std::this_thread::sleep_for(patience_ / 8);  // Time for such work to start.
    const bool has_held = gate.open();
    heartbeat();
    return has_held ? std::optional(!gpu_.first_mismatch()) : std::nullopt;
  }

  /// Whether the GPU works on after the stream is done. A chance delay does not come every time.
  bool outlasts_stream() {
    constexpr auto allowance = 25us;  // Finding an idle GPU idle takes about 3.
    for (int attempt = 0; attempt < 5; ++attempt) {
      launch();
      cuda::check(cudaStreamSynchronize(static_cast<cudaStream_t>(gpu_.stream())));
      const auto start = Clock::now();
      gpu_.wait();
      const auto late = Clock::now() - start;
      heartbeat();
      if (late < allowance) {
        return false;
      }
    }
    return true;
  }

  /// While no kernel can start, a call that waits for its work returns either late or finished.
  bool waits() {
    checker_.poison();
    gpu_.wait();
    Gate gate(gpu_, flags_, patience_, Gate::Width::whole_gpu);
    launch();
    const bool has_waited = !gate.is_closed() || checker_.are_outputs_ready();
    gate.open();
    return has_waited;
  }

 private:
  void launch() { job_.enqueue(gpu_.executor(), gpu_.stream()); }

  Device& gpu_;
  Checker& checker_;
  const Job& job_;
  std::chrono::nanoseconds patience_;
  Memory flags_;
};

}  // namespace

StreamUse find_stream_use(Device& gpu, Checker& checker, FreshInputs& decoys, const Job& job,
                          double call_ns) {
  Probe probe(gpu, checker, job, call_ns);
  for (int attempt = 0; attempt < 3; ++attempt) {
    if (const std::optional<bool> is_right = probe.is_right_in_order(decoys)) {
      if (*is_right) {
        return probe.outlasts_stream() ? StreamUse::escapes : StreamUse::ordered;
      }
      return probe.waits() ? StreamUse::waits : StreamUse::escapes;
    }
  }
  return StreamUse::waits;
}

}  // namespace pqbench
