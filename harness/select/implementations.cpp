#include "harness/select/implementations.hpp"

#include <algorithm>
#include <tuple>

#include "base/parallel.hpp"
#include "runtime/catalogue.hpp"

namespace pqbench {
namespace {

struct ReferenceArgs {
  const Workload* workload;
  size_t count;
  std::array<Items, 16> buffers;
};

void run_reference(const void* arguments, void* /*stream*/) {
  const auto& args = *static_cast<const ReferenceArgs*>(arguments);
  const Spec& spec = args.workload->spec;
  parallel_for(args.count, [&](size_t index) {
    std::array<ByteView, std::tuple_size_v<decltype(args.buffers)>> inputs;
    std::array<ByteSpan, std::tuple_size_v<decltype(args.buffers)>> all;
    for (size_t i = 0; i < spec.buffer_count(); ++i) {
      const auto [base, stride] = args.buffers[i];
      inputs[i] =
          all[i] = {reinterpret_cast<uint8_t*>(base + index * stride), spec.buffer(i).bytes};
    }
    args.workload->oracle.reference(
        std::span(inputs).first(spec.inputs.size()),
        std::span(all).subspan(spec.inputs.size(), spec.outputs.size()));
  });
}

/// The `cpu` back end's implementation.
Implementation reference_of(const Workload& workload) {
  const Spec& spec = workload.spec;
  const auto planner = [&workload](const Batch& batch) {
    ReferenceArgs args{&workload, batch.count, {}};
    for (size_t i = 0; i < workload.spec.buffer_count(); ++i) {
      args.buffers.at(i) = batch[workload.spec.buffer(i).name];
    }
    return std::vector{Stage{.name = "reference",
                             .kernels = {{.kernel = {.host_call = run_reference}}},
                             .arguments = pack_arguments(args)}};
  };
  return {.workload = &workload,
          .backend = Backend::cpu,
          .variant = {.method = "reference",
                      .precision = spec.precisions.empty() ? std::nullopt
                                                           : std::optional(spec.precisions.front()),
                      .is_default = &find_workload(spec.scheme, spec.op) == &workload},
          .planner = planner};
}

/// An operation from bytes to bytes can also be timed with its copies.
std::vector<Implementation> in_each_scope(const Implementation& implementation) {
  std::vector<Implementation> scopes{implementation};
  if (implementation.backend == Backend::cuda && implementation.variant.is_default &&
      implementation.spec().role != Role::standalone) {
    scopes.emplace_back(implementation).from_host = true;
  }
  return scopes;
}

bool is_listed_before(const Implementation& a, const Implementation& b) {
  const auto group = [](const Implementation& entry) {
    return std::make_tuple(entry.workload, std::cref(entry.variant.method), entry.from_host,
                           !entry.variant.is_default);
  };
  if (group(a) != group(b)) {
    return group(a) < group(b);
  }
  for (const VariantAxis& axis : variant_axes) {
    if (a.variant.*axis.value != b.variant.*axis.value) {
      return a.variant.*axis.value < b.variant.*axis.value;
    }
  }
  return false;
}

std::vector<Implementation>& implementations() {
  static std::vector<Implementation> all = [] {
    std::vector<Implementation> found;
    std::ranges::transform(all_workloads(), std::back_inserter(found), reference_of);
    for (const auto& [spec, backend, variant, planner] : catalogue()) {
      const Workload& workload = all_workloads().at(spec - all_specs().data());
      std::ranges::move(in_each_scope({&workload, backend, variant, planner}),
                        std::back_inserter(found));
    }
    std::ranges::stable_sort(found, is_listed_before);
    return found;
  }();
  return all;
}

}  // namespace

const std::vector<Implementation>& all_implementations() { return implementations(); }

void add_plugin_implementation(const Implementation& implementation) {
  std::vector<Implementation>& all = implementations();
  const auto last = std::find_if(all.rbegin(), all.rend(), [&](const Implementation& other) {
    return other.spec().scheme == implementation.spec().scheme &&
           other.spec().op == implementation.spec().op;
  });
  const std::vector<Implementation> scopes = in_each_scope(implementation);
  all.insert(last.base(), scopes.begin(), scopes.end());
}

}  // namespace pqbench
