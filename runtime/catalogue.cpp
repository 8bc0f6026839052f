#include "runtime/catalogue.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "base/parallel.hpp"

namespace pqbench {
namespace {

using RegistrationList = std::multimap<std::pair<Registration::Of, int>, void (*)(Registry&)>;

RegistrationList& registrations() {
  static RegistrationList list;
  return list;
}

struct ReferenceArgs {
  static constexpr size_t max_buffers = 8;

  const Workload* workload;
  size_t count;
  std::array<Items, max_buffers> inputs;
  std::array<Items, max_buffers> outputs;
};

template <class View>
std::vector<View> views(const std::vector<Buffer>& buffers, std::span<const Items> items,
                        size_t index) {
  std::vector<View> result;
  result.reserve(buffers.size());
  for (size_t i = 0; i < buffers.size(); ++i) {
    result.emplace_back(reinterpret_cast<uint8_t*>(items[i].base + index * items[i].stride),
                        buffers[i].bytes);
  }
  return result;
}

void run_reference(const void* arguments) {
  const auto& args = *static_cast<const ReferenceArgs*>(arguments);
  const Workload& workload = *args.workload;
  parallel_for(args.count, [&](size_t index) {
    workload.reference(views<ByteView>(workload.inputs, args.inputs, index),
                       views<ByteSpan>(workload.outputs, args.outputs, index));
  });
}

std::vector<Launch> plan_reference(const Workload& workload, const Batch& batch) {
  ReferenceArgs args{.workload = &workload, .count = batch.count, .inputs = {}, .outputs = {}};
  for (size_t i = 0; i < workload.inputs.size(); ++i) {
    args.inputs.at(i) = batch[workload.inputs[i].name];
  }
  for (size_t i = 0; i < workload.outputs.size(); ++i) {
    args.outputs.at(i) = batch[workload.outputs[i].name];
  }
  return {{.name = "reference",
           .kernel = {.traits = {}, .host_entry = run_reference},
           .arguments = pack_arguments(args),
           .threads = batch.count}};
}

}  // namespace

Registration::Registration(Of what, void (*function)(Registry&), int position) noexcept {
  registrations().emplace(std::pair(what, position), function);
}

Registry& Registry::the_one() {
  static Registry registry = [] {
    Registry built;
    for (const auto& [what, function] : registrations()) {
      function(built);
    }
    std::map<const Workload*, size_t> positions;
    for (const Workload& workload : built.workloads_) {
      positions.emplace(&workload, positions.size());
    }
    // The linker decides the order of registrations, so it must not show.
    std::ranges::stable_sort(built.implementations_, {}, [&](const Implementation& entry) {
      const Variant& v = entry.variant;
      return std::tuple(positions.at(entry.workload), v.method, entry.from_host, !v.is_default,
                        v.precision, v.split, v.reduction, v.matvec);
    });
    return built;
  }();
  return registry;
}

void Registry::add_from_plugin(const Implementation& implementation) {
  std::vector<Implementation>& all = the_one().implementations_;
  const auto last = std::find_if(all.rbegin(), all.rend(), [&](const Implementation& other) {
    return other.workload->scheme == implementation.workload->scheme &&
           other.workload->op == implementation.workload->op;
  });
  all.insert(last.base(), implementation);
}

void Registry::add(Workload workload) {
  const Workload& stored = workloads_.emplace_back(std::move(workload));
  const bool is_first = &this->workload(stored.scheme, stored.op) == &stored;
  implementations_.push_back(
      {.workload = &stored,
       .backend = Backend::cpu,
       .variant = {.method = "reference",
                   .precision = stored.precisions.empty()
                                    ? std::nullopt
                                    : std::optional(stored.precisions.front()),
                   .is_default = is_first},
       .plan = [&stored](const Batch& batch) { return plan_reference(stored, batch); }});
}

void Registry::add(Backend backend, std::string_view scheme, std::string_view op,
                   const Variant& variant, const Planner& plan) {
  const size_t before = implementations_.size();
  for (const Workload& workload : workloads_) {
    if (workload.scheme != scheme || workload.op != op ||
        (variant.needs_shared_key && workload.keys != "shared") ||
        (!workload.precisions.empty() &&
         std::ranges::count(workload.precisions, variant.precision.value_or("")) == 0)) {
      continue;
    }
    Implementation entry{
        .workload = &workload, .backend = backend, .variant = variant, .plan = plan};
    implementations_.push_back(entry);
    if (backend == Backend::cuda && workload.kem && variant.is_default) {
      entry.from_host = true;
      implementations_.push_back(entry);
    }
  }
  if (implementations_.size() == before) {
    throw std::logic_error("a kernel is registered for " + std::string(scheme) + " " +
                           std::string(op) + ", which is no workload");
  }
}

std::vector<std::string> Registry::kem_schemes() const {
  std::vector<std::string> schemes;
  for (const Workload& workload : workloads_) {
    if (workload.kem && workload.op == "keygen") {
      schemes.push_back(workload.scheme);
    }
  }
  return schemes;
}

const Workload& Registry::workload(std::string_view scheme, std::string_view op) const {
  const auto found = std::ranges::find_if(workloads_, [&](const Workload& workload) {
    return workload.scheme == scheme && workload.op == op;
  });
  if (found == workloads_.end()) {
    throw std::logic_error(std::string(scheme) + " has no operation " + std::string(op));
  }
  return *found;
}

}  // namespace pqbench
