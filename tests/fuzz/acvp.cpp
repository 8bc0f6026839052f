#include "kat/files/pairing.hpp"
#include "tests/fuzz/suites.hpp"

/// Vector sets, or prompts and their results with a form feed between them.
void pqbench::fuzz::read(const std::string& input) {
  const size_t gap = input.find('\f');
  const JsonFile first(TextFile::from_bytes("first", input.substr(0, gap)));
  const JsonFile second(
      TextFile::from_bytes("second", gap == std::string::npos ? "[]" : input.substr(gap + 1)));
  std::vector<Half> sets;
  for (const JsonFile* file : {&first, &second}) {
    for (const VectorSet& set : find_vector_sets(*file)) {
      sets.push_back({.set = set, .is_named = true, .argument = 0});
    }
  }
  std::vector<Half*> halves;
  halves.reserve(sets.size());
  for (Half& half : sets) {
    halves.push_back(&half);
  }
  pair_halves(halves, Reach::same_folder);
  pair_in_order(halves);
  for (const Half& half : sets) {
    require(half.partner == nullptr || half.partner->partner == &half, "partners are each other's");
    const bool is_paired = half.set.part == VectorSet::Part::prompt && half.partner != nullptr;
    if (!is_paired && half.set.part != VectorSet::Part::projection) {
      continue;
    }
    const AcvpCases cases = parse_acvp(half.set, is_paired ? &half.partner->set : nullptr);
    require(!cases.suites.empty(), "a set has suites");
    for (const Suite& suite : cases.suites) {
      require(suite.declared_scheme.has_value(), "a suite has a scheme");
      prepare(suite);
    }
  }
}
