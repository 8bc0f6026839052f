#include "schemes/common/reference/workloads.hpp"

#include <algorithm>
#include <stdexcept>

namespace pqbench {
namespace {

auto& registrations() {
  static std::vector<void (*)(Oracles&)> functions;
  return functions;
}

std::vector<std::string> schemes_with(std::string_view op) {
  std::vector<std::string> schemes;
  for (const Spec& spec : all_specs()) {
    if (spec.op == op && !spec.shares_key()) {
      schemes.push_back(spec.scheme);
    }
  }
  return schemes;
}

}  // namespace

void Oracles::add(std::string_view scheme, std::string_view op,
                  const std::function<Oracle(const Spec&)>& make) {
  for (auto& [spec, oracle] : workloads_) {
    if (spec.scheme == scheme && spec.op == op) {
      oracle = make(spec);
    }
  }
}

OracleRegistration::OracleRegistration(void (*add)(Oracles&)) noexcept {
  registrations().push_back(add);
}

const std::vector<Workload>& all_workloads() {
  static const std::vector<Workload> all = [] {
    std::vector<Workload> workloads;
    for (const Spec& spec : all_specs()) {
      workloads.push_back({spec, {}});
    }
    Oracles oracles(workloads);
    for (const auto add : registrations()) {
      add(oracles);
    }
    for (const auto& [spec, oracle] : workloads) {
      if (!oracle.reference || !oracle.make_input) {
        throw std::logic_error(spec.scheme + " " + spec.op + " has no oracle");
      }
    }
    return workloads;
  }();
  return all;
}

const Workload& find_workload(std::string_view scheme, std::string_view op) {
  const auto found = std::ranges::find_if(all_workloads(), [&](const Workload& workload) {
    return workload.spec.scheme == scheme && workload.spec.op == op;
  });
  if (found == all_workloads().end()) {
    throw std::logic_error(std::string(scheme) + " has no operation " + std::string(op));
  }
  return *found;
}

std::vector<std::string> kem_schemes() { return schemes_with("encaps"); }

std::vector<std::string> signature_schemes() { return schemes_with("sign"); }

Record expected_outputs(const Workload& workload, const Record& inputs) {
  const auto& [spec, oracle] = workload;
  std::vector<ByteView> in;
  in.reserve(spec.inputs.size());
  for (const Buffer& buffer : spec.inputs) {
    in.push_back(buffer.is_extents ? ByteView() : ByteView(inputs.at(buffer.name)));
  }
  Record outputs;
  std::vector<ByteSpan> out;
  out.reserve(spec.outputs.size());
  for (const Buffer& buffer : spec.outputs) {
    out.emplace_back(outputs[buffer.name] = Bytes(buffer.bytes));
  }
  (oracle.definition ? oracle.definition : oracle.reference)(in, out);
  return outputs;
}

}  // namespace pqbench
