#include "harness/measure/limits/peaks.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "harness/measure/limits/peak_kernels.hpp"
#include "harness/measure/timer/timer.hpp"
#include "runtime/cuda/handles.hpp"
#include "runtime/rules.hpp"

namespace pqbench {

const std::array<PeakField, 11> peak_fields{{
    {"keccak_permutations_per_s", "Keccak-f[1600]", "permutations/s", &Peaks::keccak},
    {"memory_bytes_per_s", "Device memory, read and written", "bytes/s", &Peaks::memory},
    {"read_bytes_per_s", "Device memory, rated for reads", "bytes/s", &Peaks::read},
    {"copy_bytes_per_s", "Pinned copies, one way", "bytes/s", &Peaks::copy},
    {"copy_both_ways_bytes_per_s", "Pinned copies, each way at once", "bytes/s",
     &Peaks::copy_both_ways},
    {"int32_multiply_adds_per_s", "32-bit integers", "multiply-adds/s", &Peaks::int32},
    {"dp2a_multiply_adds_per_s", "DP2A", "multiply-adds/s", &Peaks::dp2a},
    {"int8_tensor_multiply_adds_per_s", "int8 mma.sync", "multiply-adds/s", &Peaks::int8_tensor},
    {"fp16_tensor_multiply_adds_per_s", "FP16 mma.sync", "multiply-adds/s", &Peaks::fp16_tensor},
    {"int8_tensor_wgmma_multiply_adds_per_s", "int8 wgmma", "multiply-adds/s", &Peaks::int8_wgmma},
    {"fp16_tensor_wgmma_multiply_adds_per_s", "FP16 wgmma", "multiply-adds/s", &Peaks::fp16_wgmma},
}};

namespace {

/// The best of some runs: a peak is what the GPU can do, not what it usually does.
template <class Time>
double best_rate(double work, Time time_ns) {
  constexpr int runs = 5;
  double least_ns = INFINITY;
  for (int run = 0; run < runs; ++run) {
    least_ns = std::min(least_ns, time_ns());
  }
  return std::round(work * 1e9 / least_ns);
}

class PeakMeter {
 public:
  explicit PeakMeter(Device& gpu) : gpu_(gpu), timer_(make_gpu_timer(gpu)) {}

  double unit_rate(const std::vector<Load>& loads) {
    // Whole waves, whether an SM holds 384 threads of the kernel or 1,024, 1,536 or 2,048.
    const size_t threads = size_t{6144} * gpu_.executor().properties().sm_count;
    double best = 0;
    for (const Load& load : loads) {
      best = std::max(best,
                      rate(threads, sizeof(uint32_t), load.work_in_thread, [&](const Batch& batch) {
                        return std::vector{load.make_stage(batch.count, batch[field::output])};
                      }));
    }
    return best;
  }

  double memory_rate() {
    constexpr size_t bytes = size_t{1} << 30;  // Far more than any L2 holds.
    return rate(bytes / 16, 16, 2 * 16, [](const Batch& batch) {
      return std::vector{copy_stage(batch.count, batch[field::input], batch[field::output])};
    });
  }

  void measure_copies(Peaks& peaks) {
    constexpr size_t bytes = size_t{1} << 26;
    const Memory host = gpu_.allocate(2 * bytes, Place::pinned_host);
    const Memory device = gpu_.allocate(2 * bytes, Place::device);
    const Copy in{device.get(), host.get(), bytes};
    const Copy out{host.get() + bytes, device.get() + bytes, bytes};
    const auto rate_of = [&](const std::vector<Copy>& copies) {
      return best_rate(bytes, [&] { return timer_->time_copies_ns(copies); });
    };
    peaks.copy = std::max(rate_of({in}), rate_of({out}));
    peaks.copy_both_ways = rate_of({in, out});
  }

 private:
  /// Of stages with one input and one output, both of `count` items of this size.
  double rate(size_t count, size_t item_bytes, double work_in_item, const Planner& planner) {
    const Spec spec{.scheme = "peak",
                    .op = "peak",
                    .inputs = {{field::input, item_bytes}},
                    .outputs = {{field::output, item_bytes}}};
    const Plan plan(spec, planner, count);
    const Memory memory = gpu_.allocate(2 * count * item_bytes, Place::device);
    const Job job{plan,
                  choose_schedule(plan, gpu_.executor()),
                  {{memory.get()}, {memory.get() + count * item_bytes}},
                  nullptr};
    timer_->load(job);
    timer_->call_ns(/*cold=*/false);
    return best_rate(work_in_item * static_cast<double>(count),
                     [&] { return timer_->time_ns(/*cold=*/false, [] {}); });
  }

  Device& gpu_;
  std::unique_ptr<Timer> timer_;
};

/// A kernel that mostly reads moves more than a copy does, and than one that only reads. Only the
/// bus's rating, two transfers a cycle, bounds every mix.
std::optional<double> rated_memory_rate() {
  int index = 0;
  cuda::check(cudaGetDevice(&index));
  const double rate = 2e3 * cuda::attribute(cudaDevAttrMemoryClockRate, index) *
                      cuda::attribute(cudaDevAttrGlobalMemoryBusWidth, index) / 8;
  return rate > 0 ? std::optional(rate) : std::nullopt;
}

template <class Measure>
void where_supported(Measure measure) {
  try {
    measure();
  } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): the peak stays empty.
  }
}

struct Demand {
  const char* bound;
  std::optional<double> peak;
  double cost;
};

/// That of the stage that holds the method. Every batch has the same stages.
Unit method_unit(const Implementation& implementation) {
  const Plan plan(implementation.spec(), implementation.planner, 1);
  const auto method = std::ranges::find_if(plan.stages(), &Stage::holds_method);
  return method == plan.stages().end() ? Unit::unknown : method->kernels.front().kernel.traits.unit;
}

/// A byte read beside a byte written moves at a copy's rate. The other reads may be faster.
Demand memory(const Peaks& peaks, double in, double out) {
  if (!peaks.memory || !peaks.read || in <= out) {
    return {"memory", peaks.memory, in + out};
  }
  return {"memory", peaks.memory,
          2 * out + (in - out) * std::min(1.0, *peaks.memory / *peaks.read)};
}

Demand arithmetic(const Peaks& peaks, const Implementation& implementation) {
  const double multiply_adds = implementation.oracle().cost.multiply_adds.value_or(0);
  switch (implementation.has_schedule() ? method_unit(implementation) : Unit::unknown) {
    case Unit::int32:
      return {"integer", peaks.int32, multiply_adds};
    case Unit::dp2a:
      return {"dp2a", peaks.dp2a, multiply_adds};
    case Unit::fp16_tensor:
      return {"tensor", std::max(peaks.fp16_tensor, peaks.fp16_wgmma), multiply_adds};
    case Unit::int8_tensor:  // It takes a 16-bit operand as two bytes.
      return {"tensor", std::max(peaks.int8_tensor, peaks.int8_wgmma),
              multiply_adds * (implementation.variant.precision == "int16" ? 2 : 1)};
    default:
      return {};
  }
}

}  // namespace

Peaks measure_peaks(Device& gpu) {
  Peaks peaks;
  PeakMeter meter(gpu);
  for (const auto& [unit, rate] : {std::pair{Unit::alu, &peaks.keccak},
                                   {Unit::int32, &peaks.int32},
                                   {Unit::dp2a, &peaks.dp2a},
                                   {Unit::int8_tensor, &peaks.int8_tensor},
                                   {Unit::fp16_tensor, &peaks.fp16_tensor}}) {
    where_supported([&] { *rate = meter.unit_rate(busy_loads(unit)); });
  }
  where_supported([&] {
    peaks.int8_wgmma = meter.unit_rate(wgmma_loads(Unit::int8_tensor));
    peaks.fp16_wgmma = meter.unit_rate(wgmma_loads(Unit::fp16_tensor));
  });
  where_supported([&] { peaks.memory = meter.memory_rate(); });
  peaks.read = rated_memory_rate();
  where_supported([&] { meter.measure_copies(peaks); });
  return peaks;
}

std::optional<Limit> find_limit(const Peaks& peaks, const Implementation& implementation,
                                bool warm) {
  const Workload& workload = *implementation.workload;
  const auto in = static_cast<double>(implementation.input_bytes());
  const auto out = static_cast<double>(item_bytes(workload.spec.outputs));
  std::vector<Demand> demands{
      {"keccak", peaks.keccak, 1.0 * workload.oracle.cost.keccak_permutations.value_or(0)},
      memory(peaks, warm ? 0 : in, warm ? 0 : out)};
  if (implementation.from_host) {
    demands.push_back({"copy", peaks.copy, std::max(in, out)});
    demands.push_back({"copy", peaks.copy_both_ways, std::min(in, out)});
  }
  demands.push_back(arithmetic(peaks, implementation));
  std::optional<Limit> lowest;
  for (const auto& [bound, peak, cost] : demands) {
    if (peak && cost > 0 && (!lowest || *peak / cost < lowest->ops_per_s)) {
      lowest = {*peak / cost, bound,
                workload.oracle.cost.has_uncounted_work && bound != std::string_view("copy")};
    }
  }
  return lowest;
}

}  // namespace pqbench
