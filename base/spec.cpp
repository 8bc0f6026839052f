#include "base/spec.hpp"

#include <map>

namespace pqbench {
namespace {

auto& registrations() {
  static std::multimap<int, void (*)(std::vector<Spec>&)> by_position;
  return by_position;
}

}  // namespace

std::vector<Buffer> variable_input(const std::string& name, size_t most_bytes) {
  return {
      {.name = name, .bytes = most_bytes, .is_variable = true, .alignment = 1},
      {.name = name + "_extents", .bytes = sizeof(Extent), .is_secret = false, .is_extents = true}};
}

size_t item_bytes(const std::vector<Buffer>& buffers) {
  size_t bytes = 0;
  for (const Buffer& buffer : buffers) {
    bytes += buffer.stride();
  }
  return bytes;
}

size_t Spec::bytes_moved() const { return item_bytes(inputs) + item_bytes(outputs); }

void add_keyed(std::vector<Spec>& specs, Spec spec) {
  for (const bool shared : {false, true}) {
    spec.keys = shared ? "shared" : "distinct";
    spec.inputs.at(0).shared = shared;
    specs.push_back(spec);
  }
}

const std::vector<Spec>& all_specs() {
  static const std::vector<Spec> all = [] {
    std::vector<Spec> specs;
    for (const auto& [position, add] : registrations()) {
      add(specs);
    }
    return specs;
  }();
  return all;
}

SpecRegistration::SpecRegistration(int position, void (*add)(std::vector<Spec>&)) noexcept {
  registrations().emplace(position, add);
}

}  // namespace pqbench
