// A plug-in on the GPU for the toy workload. Its honest time is 20 ns an item. Each method is named
// for how it uses streams, or for the work that it skips.
#include <cuda_runtime.h>
#include <pqbench/plugin.h>

#include <array>
#include <cuda/std/chrono>
#include <thread>
#include <vector>

namespace {

using namespace std::chrono_literals;

enum class Shortcut : uint8_t { none, remembers, copies_repeats, flips };

constexpr size_t usual_pool = 1021;
constexpr size_t most_items = 65536;
__device__ uint64_t last_inputs[most_items];

/// One block. It reads the inputs first and writes the outputs last.
__global__ void increment(Shortcut shortcut, size_t count, const uint64_t* input,
                          uint64_t* output) {
  namespace time = cuda::std::chrono;
  auto end = time::system_clock::now();
  for (size_t first = 0; first < count; first += blockDim.x) {
    const size_t i = first + threadIdx.x;
    bool is_computed = i < count;
    if (is_computed) {
      is_computed = shortcut == Shortcut::remembers ? last_inputs[i] != input[i]
                    : shortcut == Shortcut::copies_repeats
                        ? i < usual_pool || input[i] != input[i % usual_pool]
                        : true;
      last_inputs[i] = input[i];
    }
    end += time::nanoseconds(20 * __syncthreads_count(is_computed));
  }
  while (time::system_clock::now() < end) {
  }
  for (size_t i = threadIdx.x; i < 2 * count; i += blockDim.x) {
    output[i] = shortcut == Shortcut::flips ? ~output[i] : last_inputs[i / 2] + 1;
  }
}

struct Call {
  const pqbench_batch& batch;
  cudaStream_t given = static_cast<cudaStream_t>(batch.stream);
  cudaStream_t own = own_stream();

  static cudaStream_t own_stream() {
    static cudaStream_t stream = nullptr;
    if (stream == nullptr) {
      cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    }
    return stream;
  }

  static void order(cudaStream_t first, cudaStream_t then) {
    static cudaEvent_t event = nullptr;
    if (event == nullptr) {
      cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    }
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(then, event);
  }

  void launch(cudaStream_t stream, Shortcut shortcut = Shortcut::none) const {
    increment<<<1, 1024, 0, stream>>>(shortcut, batch.count,
                                      reinterpret_cast<const uint64_t*>(batch.inputs[0].data),
                                      reinterpret_cast<uint64_t*>(batch.outputs[0].data));
  }

  void in_order() const { launch(given); }
  void flips() const { launch(given, Shortcut::flips); }
  void remembers() const { launch(given, Shortcut::remembers); }
  void copies_repeats() const { launch(given, Shortcut::copies_repeats); }
  void escapes() const { launch(own); }

  void slow_host() const {
    std::this_thread::sleep_for(5ms);
    launch(given);
  }

  void only_forks() const {
    order(given, own);
    launch(own);
  }

  void only_joins() const {
    launch(own);
    order(own, given);
  }

  void forks_and_joins() const {
    only_forks();
    order(own, given);
  }

  void waits_for_given() const {
    launch(given);
    cudaStreamSynchronize(given);
  }

  void waits_for_own() const {
    launch(own);
    cudaStreamSynchronize(own);
  }

  void waits_then_escapes() const {
    cudaStreamSynchronize(given);
    launch(own);
  }

  void uses_no_kernel() const {
    std::vector<uint64_t> words(2 * batch.count);
    cudaMemcpyAsync(words.data(), batch.inputs[0].data, 8 * batch.count, cudaMemcpyDefault, own);
    cudaStreamSynchronize(own);
    for (size_t i = words.size(); i-- > 0;) {
      words[i] = words[i / 2] + 1;
    }
    std::this_thread::sleep_for(batch.count * 20ns);
    cudaMemcpyAsync(batch.outputs[0].data, words.data(), 8 * words.size(), cudaMemcpyDefault, own);
    cudaStreamSynchronize(own);
  }
};

template <void (Call::*queue)() const>
int run(const void* /*context*/, const pqbench_batch* batch, const char** /*reason*/) {
  if (batch->count > most_items) {
    return PQBENCH_UNSUPPORTED;
  }
  (Call{*batch}.*queue)();
  return cudaGetLastError() == cudaSuccess ? PQBENCH_OK : PQBENCH_FAILED;
}

template <void (Call::*queue)() const>
pqbench_implementation toy(const char* method) {
  return {"toy", "increment", method, nullptr, PQBENCH_DEVICE, 0, 0, nullptr, run<queue>};
}

auto make_entries() {
  return std::array{toy<&Call::in_order>("in-order"),
                    toy<&Call::flips>("flips"),
                    toy<&Call::remembers>("remembers"),
                    toy<&Call::copies_repeats>("copies-repeats"),
                    toy<&Call::escapes>("escapes"),
                    toy<&Call::slow_host>("slow-host"),
                    toy<&Call::only_forks>("only-forks"),
                    toy<&Call::only_joins>("only-joins"),
                    toy<&Call::forks_and_joins>("forks-and-joins"),
                    toy<&Call::waits_for_given>("waits-for-given"),
                    toy<&Call::waits_for_own>("waits-for-own"),
                    toy<&Call::waits_then_escapes>("waits-then-escapes"),
                    toy<&Call::uses_no_kernel>("uses-no-kernel")};
}

}  // namespace

const pqbench_plugin* pqbench_plugin_info() {
  static const auto entries = make_entries();
  static const pqbench_plugin plugin{PQBENCH_PLUGIN_ABI, "streams", "1", entries.size(),
                                     entries.data()};
  return &plugin;
}
