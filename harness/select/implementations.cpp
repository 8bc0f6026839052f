#include "harness/select/implementations.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <tuple>

#include "base/parallel.hpp"
#include "runtime/catalogue.hpp"
#include "schemes/signature_fields.hpp"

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
      const Buffer& buffer = spec.buffer(i);
      Extent extent{index * stride, buffer.is_extents ? 0 : buffer.bytes};
      if (buffer.is_variable) {
        std::memcpy(&extent, args.buffers[i + 1].base + index * sizeof extent, sizeof extent);
      }
      inputs[i] = all[i] = {reinterpret_cast<uint8_t*>(base + extent.offset), extent.bytes};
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

void set_usual_messages(Implementation& implementation) {
  if (implementation.takes_messages()) {
    implementation.message_bytes = usual_message_bytes;
  }
}

/// Implementations share it, and so share a pool.
const Workload& workload_for_messages(const Workload& usual, std::optional<size_t> bytes) {
  static std::map<std::pair<const Workload*, std::optional<size_t>>, Workload> made;
  const std::pair key(&usual, bytes);
  if (!made.contains(key)) {
    made.emplace(key, Workload{usual.spec, usual.oracle.for_messages(bytes)});
  }
  return made.at(key);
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
    std::ranges::for_each(found, set_usual_messages);
    std::ranges::stable_sort(found, is_listed_before);
    return found;
  }();
  return all;
}

}  // namespace

bool Implementation::takes_messages() const {
  return std::ranges::count(spec().inputs, field::message, &Buffer::name) > 0;
}

const std::vector<Implementation>& all_implementations() { return implementations(); }

const Implementation* with_messages(const Implementation* original, std::optional<size_t> bytes) {
  if (!original->takes_messages() || bytes == original->message_bytes) {
    return original;
  }
  static std::map<std::pair<const Implementation*, std::optional<size_t>>, Implementation> made;
  const auto [entry, is_new] = made.try_emplace({original, bytes}, *original);
  if (is_new) {
    entry->second.workload = &workload_for_messages(*original->workload, bytes);
    entry->second.message_bytes = bytes;
  }
  return &entry->second;
}

void add_plugin_implementation(const Implementation& implementation) {
  std::vector<Implementation>& all = implementations();
  const auto last = std::find_if(all.rbegin(), all.rend(), [&](const Implementation& other) {
    return other.spec().scheme == implementation.spec().scheme &&
           other.spec().op == implementation.spec().op;
  });
  std::vector<Implementation> scopes = in_each_scope(implementation);
  std::ranges::for_each(scopes, set_usual_messages);
  all.insert(last.base(), scopes.begin(), scopes.end());
}

}  // namespace pqbench
