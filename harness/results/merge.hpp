// Joining the shards of a sweep, or any result files of one GPU, build and seed.
#pragma once

#include "harness/results/document.hpp"

namespace pqbench {

struct Part {
  std::string name;
  Json document;
};

struct Merged {
  /// Null if there are conflicts.
  Json document;
  /// Mixed GPUs, builds, seeds or sweeps, which no one document can describe.
  std::vector<std::string> conflicts;
  /// Missing shards, unfinished parts, and repeated rows, of which the document has the first.
  std::vector<std::string> flaws;
};

/// There is at least one part. Shards' rows come out in the order of the whole sweep.
Merged merge_parts(std::vector<Part> parts, const std::vector<std::string>& argv);

}  // namespace pqbench
