#include "kat/files/pairing.hpp"

#include <array>
#include <deque>

namespace pqbench {
namespace {

std::string place_of(const Half& half, Reach reach) {
  const std::filesystem::path path(half.set.file->name());
  if (reach == Reach::anywhere) {
    return "";
  }
  return (reach == Reach::same_folder ? path.parent_path() : path.filename()).string();
}

bool is_free(const Half& half, VectorSet::Part part) {
  return half.partner == nullptr && half.set.part == part;
}

/// False if there are no results left.
bool join(Half& prompt, std::deque<Half*>& results) {
  if (results.empty()) {
    return false;
  }
  prompt.partner = results.front();
  results.front()->partner = &prompt;
  results.pop_front();
  return true;
}

}  // namespace

void pair_halves(const std::vector<Half*>& halves, Reach reach) {
  std::map<std::array<std::string, 3>, std::deque<Half*>> results;
  for (Half* half : halves) {
    if (is_free(*half, VectorSet::Part::results)) {
      results[{place_of(*half, reach), half->set.text_of("vsId"), half->set.text_of("mode")}]
          .push_back(half);
    }
  }
  for (Half* half : halves) {
    if (!is_free(*half, VectorSet::Part::prompt)) {
      continue;
    }
    const std::string place = place_of(*half, reach);
    const std::string id = half->set.text_of("vsId");
    const std::string mode = half->set.text_of("mode");
    std::ignore =
        join(*half, results[{place, id, mode}]) || join(*half, results[{place, id, ""}]) ||
        (reach == Reach::same_folder &&
         (join(*half, results[{place, "", mode}]) || join(*half, results[{place, "", ""}])));
  }
}

void pair_in_order(const std::vector<Half*>& halves) {
  std::deque<Half*> results;
  for (Half* half : halves) {
    if (is_free(*half, VectorSet::Part::results)) {
      results.push_back(half);
    }
  }
  for (Half* half : halves) {
    if (is_free(*half, VectorSet::Part::prompt)) {
      join(*half, results);
    }
  }
}

}  // namespace pqbench
