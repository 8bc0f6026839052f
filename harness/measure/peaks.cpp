#include "harness/measure/peaks.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "harness/measure/peak_kernels.hpp"
#include "runtime/rules.hpp"

namespace pqbench {

const std::array<CeilingField, 8> ceiling_fields{{
    {"keccak_permutations_per_s", "Keccak-f[1600]", "permutations/s", &Ceilings::keccak},
    {"memory_bytes_per_s", "Device memory, read and written", "bytes/s", &Ceilings::memory},
    {"copy_bytes_per_s", "Pinned copies, one way", "bytes/s", &Ceilings::copy},
    {"copy_both_ways_bytes_per_s", "Pinned copies, each way at once", "bytes/s",
     &Ceilings::copy_both_ways},
    {"int32_multiply_adds_per_s", "32-bit integers", "multiply-adds/s", &Ceilings::int32},
    {"dp2a_multiply_adds_per_s", "DP2A", "multiply-adds/s", &Ceilings::dp2a},
    {"int8_tensor_multiply_adds_per_s", "int8 mma.sync", "multiply-adds/s", &Ceilings::int8_tensor},
    {"fp16_tensor_multiply_adds_per_s", "FP16 mma.sync", "multiply-adds/s", &Ceilings::fp16_tensor},
}};

namespace {

/// The best of some runs: a ceiling is what the card can do, not what it usually does.
double best_rate(Device& card, Job job, double work) {
  constexpr int runs = 5;
  choose_shapes(card, job.slices.front().launches, {}, {});
  double least_ns = INFINITY;
  for (int run = 0; run < runs; ++run) {
    least_ns = std::min(least_ns, card.run(job, Clock::whole_job).front());
  }
  return std::round(work * 1e9 / least_ns);
}

double unit_rate(Device& card, Unit unit) {
  const size_t threads = size_t{2048} * card.sm_count();
  const Memory sink = card.allocate(threads * sizeof(uint32_t), Place::device);
  const Load load = busy_load(unit, threads, sink.get());
  return best_rate(card, Job::of(load.launch), load.work);
}

/// Far more than any L2 holds.
double memory_rate(Device& card) {
  constexpr size_t bytes = size_t{1} << 30;
  const Memory memory = card.allocate(2 * bytes, Place::device);
  return best_rate(card, Job::of(copy_load(memory.get(), memory.get() + bytes, bytes)), 2 * bytes);
}

void measure_copies(Device& card, Ceilings& ceilings) {
  constexpr size_t bytes = size_t{1} << 26;
  const Memory host = card.allocate(2 * bytes, Place::pinned_host);
  const Memory device = card.allocate(2 * bytes, Place::device);
  const Slice in{.copies_in = {{device.get(), host.get(), bytes}}};
  const Slice out{.copies_out = {{host.get() + bytes, device.get() + bytes, bytes}}};
  ceilings.copy =
      std::max(best_rate(card, {.slices = {in}}, bytes), best_rate(card, {.slices = {out}}, bytes));
  ceilings.copy_both_ways = best_rate(card, {.slices = {in, out}}, bytes);
}

template <class Measure>
void where_supported(Measure measure) {
  try {
    measure();
  } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): the ceiling stays empty.
  }
}

struct Demand {
  const char* bound;
  std::optional<double> ceiling;
  double cost;
};

/// The unit that a method multiplies on. Tensor cores take a 16-bit operand as two bytes.
Demand arithmetic(const Ceilings& ceilings, const Variant& variant, double multiply_adds) {
  const std::string method = variant.method.value_or("butterfly");
  if (method == "butterfly" || method == "schoolbook") {
    return {"integer", ceilings.int32, multiply_adds};
  }
  if (method.starts_with("dp2a")) {
    return {"dp2a", ceilings.dp2a, multiply_adds};
  }
  if (variant.precision == "fp16") {
    return {"tensor", ceilings.fp16_tensor, multiply_adds};
  }
  return {"tensor", ceilings.int8_tensor, multiply_adds * (variant.precision == "int16" ? 2 : 1)};
}

}  // namespace

Ceilings measure_ceilings(Device& card) {
  Ceilings ceilings;
  for (const auto& [unit, rate] : {std::pair{Unit::keccak, &ceilings.keccak},
                                   {Unit::int32, &ceilings.int32},
                                   {Unit::dp2a, &ceilings.dp2a},
                                   {Unit::int8_tensor, &ceilings.int8_tensor},
                                   {Unit::fp16_tensor, &ceilings.fp16_tensor}}) {
    where_supported([&] { *rate = unit_rate(card, unit); });
  }
  where_supported([&] { ceilings.memory = memory_rate(card); });
  where_supported([&] { measure_copies(card, ceilings); });
  return ceilings;
}

std::optional<Limit> find_limit(const Ceilings& ceilings, const Implementation& implementation,
                                bool warm) {
  const Workload& workload = *implementation.workload;
  const auto in = static_cast<double>(item_bytes(workload.inputs));
  const auto out = static_cast<double>(item_bytes(workload.outputs));
  std::vector<Demand> demands{
      {"keccak", ceilings.keccak, 1.0 * workload.cost.keccak_permutations.value_or(0)},
      {"memory", ceilings.memory, warm ? 0 : in + out}};
  if (implementation.from_host) {
    demands.push_back({"copy", ceilings.copy, std::max(in, out)});
    demands.push_back({"copy", ceilings.copy_both_ways, std::min(in, out)});
  }
  // A plug-in's method names no unit that we know.
  if (!implementation.origin.is_plugin()) {
    demands.push_back(
        arithmetic(ceilings, implementation.variant, workload.cost.multiply_adds.value_or(0)));
  }
  std::optional<Limit> lowest;
  for (const auto& [bound, ceiling, cost] : demands) {
    if (ceiling && cost > 0 && (!lowest || *ceiling / cost < lowest->ops_per_s)) {
      lowest = {*ceiling / cost, bound};
    }
  }
  return lowest;
}

}  // namespace pqbench
