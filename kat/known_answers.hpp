// NIST's 100-record procedure, run by the reference and held against the published digest.
#pragma once

#include <string>
#include <vector>

#include "schemes/common/reference/workloads.hpp"

namespace pqbench {

inline constexpr const char* seed_field = "seed";
inline constexpr size_t known_answer_count = 100;

struct KnownAnswers {
  std::vector<Record> records;  ///< With their coins and inner values.
  bool match_published_digest = false;
};

KnownAnswers make_known_answers(const std::string& scheme);

/// Whether the scheme has a published digest, and these records hash to it.
bool matches_published_digest(const std::string& scheme, const std::vector<Record>& records);

/// Adds the coins that the record's seed gives, where it has a seed and lacks them.
void add_coins(const KatProcedure& procedure, Record& record);

}  // namespace pqbench
