// Joining ACVP prompts with their results, once all files have been seen.
#pragma once

#include "kat/files/acvp.hpp"

namespace pqbench {

/// A prompt or results.
struct Half {
  VectorSet set;
  bool is_named;    ///< The user named its file, and not a folder above it.
  size_t argument;  ///< Which of the user's paths led to it.
  const Half* partner{};
};

/// How near a prompt's results must lie.
enum class Reach : uint8_t { same_folder, same_file_name, anywhere };

/// Pairs those that have no partner yet, on `vsId` and `mode`. Neither is enough alone: all of
/// NIST's published sets have one `vsId`, and results need not give a `mode`.
void pair_halves(const std::vector<Half*>& halves, Reach reach);

/// Pairs what is left in the order given. Parsing such a pair says how its halves differ.
void pair_in_order(const std::vector<Half*>& halves);

}  // namespace pqbench
