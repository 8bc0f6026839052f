// How well the reference agrees with a suite's cases, under each way to read them.
#pragma once

#include "kat/fit/trial.hpp"

namespace pqbench {

using Sample = std::vector<const Case*>;

/// The first few cases of each kind: enough to tell readings apart even if one or two are damaged.
Sample sample_of(const Suite& suite);

struct Agreement {
  struct Count {
    size_t tried = 0;
    size_t agreed = 0;

    [[nodiscard]] bool is_full() const { return tried > 0 && agreed == tried; }
  };

  Count values;                        ///< Of every output, and of the cases that the host failed.
  std::map<std::string, Count> ops;    ///< Of cases.
  std::map<std::string, Count> coins;  ///< Of those that are given beside NIST's seed.
  Count seeded;                        ///< Of the whole records that have that seed.

  /// Whether no other reading need be tried: such records do not come out right by chance.
  [[nodiscard]] bool is_settled() const {
    return seeded.agreed > 0 && 2 * seeded.agreed >= seeded.tried;
  }
};

Agreement measure_agreement(const Sample& sample, const Reading& reading);

struct Fit {
  Reading reading;
  Agreement agreement;
};

/// The way to call NIST's generator that agrees best, and of equals the most usual.
Fit fit_draws(const Suite& suite, const Sample& sample, const std::string& scheme,
              const std::string& key_scheme);

/// The reading with the scheme's own draws.
Reading usual_reading(const Suite& suite, const std::string& scheme);

}  // namespace pqbench
