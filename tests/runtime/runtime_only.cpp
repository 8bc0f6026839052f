// pqbench-runtime-only emulator|cuda: ML-KEM-768 from keygen to decaps, by the runtime and the
// schemes' GPU code alone. It runs the same plans twice, on other buffers, and prints each item's
// buffers, for a test to hold against the reference.
#include <algorithm>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <random>

#include "runtime/catalogue.hpp"
#include "runtime/cuda/handles.hpp"
#include "runtime/executor.hpp"
#include "runtime/rules.hpp"
#include "tests/allocations.hpp"

namespace pqbench {
namespace {

constexpr size_t batch = 100;

class Machine {
 public:
  explicit Machine(Backend wanted)
      : backend(wanted),
        executor(is_gpu() ? make_cuda_executor(0) : make_host_executor(wanted)),
        stream(is_gpu() ? cuda::make_stream() : nullptr) {}

  [[nodiscard]] bool is_gpu() const { return backend == Backend::cuda; }

  /// It is kept to the end, so no two buffers ever have one address.
  std::byte* allocate(size_t bytes) {
    void* memory = nullptr;
    if (is_gpu()) {
      cuda::check(cudaMalloc(&memory, bytes));
      memory_.emplace_back(memory, cudaFree);
    } else {
      memory = std::aligned_alloc(256, bytes / 256 * 256 + 256);
      memory_.emplace_back(memory, std::free);
    }
    return static_cast<std::byte*>(memory);
  }

  /// After all that the stream holds.
  void copy(void* to, const void* from, size_t bytes) const {
    if (is_gpu()) {
      cuda::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream.get()));
      cuda::check(cudaStreamSynchronize(stream.get()));
    } else {
      std::memcpy(to, from, bytes);
    }
  }

  const Backend backend;
  const std::unique_ptr<Executor> executor;
  const cuda::Owned<cudaStream_t> stream;

 private:
  std::vector<std::shared_ptr<void>> memory_;
};

struct Operation {
  Operation(Machine& machine, const CatalogueEntry& entry, size_t slices)
      : plan(*entry.spec, entry.planner, batch, {slices}),
        schedule(choose_schedule(plan, *machine.executor)) {
    machine.executor->prepare(plan, schedule);
  }

  Plan plan;
  Schedule schedule;
};

/// Goes through the steps of a GPU's executor, and queues nothing. The emulator's own must
/// allocate.
class IdleExecutor final : public Executor {
 public:
  [[nodiscard]] DeviceProperties properties() const override { return {}; }
  KernelFacts examine(const Kernel& /*kernel*/, unsigned /*block*/) override { return {}; }

 private:
  struct IdleStreams final : Streams {
    IdleStreams(IdleExecutor& idle, const Call& queued) : executor(idle), call(queued) {}

    void queue(size_t /*stream*/, Step step) override { executor.queue_step(call, step, nullptr); }
    void wait_for_stream(size_t /*stream*/, size_t /*other*/) override {}
    void set_mark(size_t /*stream*/, size_t /*mark*/) override {}
    void wait_for_mark(size_t /*stream*/, size_t /*mark*/) override {}

    IdleExecutor& executor;
    const Call& call;
  };

  void queue_batch(const Call& call, Stream /*stream*/) override {
    IdleStreams streams(*this, call);
    assign_streams(call.plan, call.schedule, call.is_serial(), streams);
  }

  void queue_copy(const Copy& /*copy*/, Stream /*stream*/) override {}
  void queue_kernel(const char* /*name*/, const Kernel& /*kernel*/, Shape /*shape*/,
                    void* /*arguments*/, Stream /*stream*/, Start /*start*/) override {}
};

template <class Work>
void without_allocating(Work work) {
  const size_t before = test::allocations();
  work();
  if (test::allocations() != before) {
    throw std::logic_error("enqueue allocated memory");
  }
}

/// Captures what `enqueue` queues, which CUDA refuses if it allocates or waits, and runs the graph.
template <class Enqueue>
void through_graph(cudaStream_t stream, Enqueue enqueue) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cuda::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  enqueue();
  cuda::check(cudaStreamEndCapture(stream, &graph));
  const cuda::Owned<cudaGraph_t> owned_graph(graph);
  cuda::check(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  const cuda::Owned<cudaGraphExec_t> owned_executable(executable);
  cuda::check(cudaGraphLaunch(executable, stream));
  cuda::check(cudaStreamSynchronize(stream));
}

void print_hex(const Machine& machine, const std::byte* items, size_t index, size_t bytes) {
  std::vector<uint8_t> item(bytes);
  machine.copy(item.data(), items + index * bytes, bytes);
  for (const int byte : item) {
    std::cout << std::hex << std::setw(2) << std::setfill('0') << byte;
  }
  std::cout << ' ';
}

void exchange_keys(Machine& machine, const std::array<Operation, 3>& operations, unsigned round) {
  std::mt19937 random(round);
  const auto coins = [&](size_t bytes) {
    std::vector<uint8_t> values(batch * bytes);
    std::ranges::generate(values, std::ref(random));
    std::byte* buffer = machine.allocate(values.size());
    machine.copy(buffer, values.data(), values.size());
    return Binding{buffer};
  };
  const auto& [keygen, encaps, decaps] = operations;
  const auto output = [&](const Operation& operation, size_t index) {
    return Binding{machine.allocate(batch * operation.plan.spec().outputs[index].bytes)};
  };
  const Binding seeds = coins(64);
  const Binding messages = coins(32);
  const Binding pk = output(keygen, 0);
  const Binding sk = output(keygen, 1);
  const Binding ct = output(encaps, 0);
  const Binding sent = output(encaps, 1);
  const Binding received = output(decaps, 0);
  const std::array<std::vector<Binding>, 3> buffers{
      {{seeds, pk, sk}, {pk, messages, ct, sent, output(encaps, 2)}, {sk, ct, received}}};
  // They run in one stream, so one workspace serves them all.
  std::byte* workspace =
      machine.allocate(std::max({keygen.plan.workspace_bytes(), encaps.plan.workspace_bytes(),
                                 decaps.plan.workspace_bytes()}));

  const auto enqueue_by = [&](Executor& executor) {
    for (size_t i = 0; i < operations.size(); ++i) {
      executor.enqueue(operations[i].plan, operations[i].schedule, buffers[i], workspace,
                       machine.stream.get());
    }
  };
  const auto enqueue = [&] { without_allocating([&] { enqueue_by(*machine.executor); }); };
  if (!machine.is_gpu()) {
    IdleExecutor idle;
    without_allocating([&] { enqueue_by(idle); });
    enqueue_by(*machine.executor);
  } else if (round == 1) {
    through_graph(machine.stream.get(), enqueue);
  } else {
    enqueue();
  }
  for (size_t index = 0; index < batch; ++index) {
    for (const auto& [buffer, bytes] : {std::pair{seeds, 64},
                                        {pk, 1184},
                                        {sk, 2400},
                                        {messages, 32},
                                        {ct, 1088},
                                        {sent, 32},
                                        {received, 32}}) {
      print_hex(machine, buffer.device, index, bytes);
    }
    std::cout << '\n';
  }
}

}  // namespace
}  // namespace pqbench

int main(int argc, char** argv) try {
  using namespace pqbench;
  const std::string_view name = argc == 2 ? argv[1] : "";
  if (name != "emulator" && name != "cuda") {
    throw std::invalid_argument("usage: pqbench-runtime-only emulator|cuda");
  }
  Machine machine(name == "cuda" ? Backend::cuda : Backend::emulator);
  const auto prepare = [&](const char* op, size_t slices) {
    return Operation(machine, find_entry(machine.backend, "ml-kem-768", op, "butterfly"), slices);
  };
  // Keygen runs in slices, and the others on branches.
  const std::array operations{prepare("keygen", 4), prepare("encaps", 1), prepare("decaps", 1)};
  for (const unsigned round : {0, 1}) {
    exchange_keys(machine, operations, round);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
