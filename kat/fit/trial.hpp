// A case made ready to run under one scheme: its buffers, what it can test, and who decides it.
#pragma once

#include "kat/fit/draws.hpp"
#include "kat/suite.hpp"
#include "schemes/common/reference/workloads.hpp"

namespace pqbench {

/// How a suite's cases are understood. One reading serves them all, so that no wrong answer can
/// find one of its own.
struct Reading {
  std::string scheme;
  std::string key_scheme = scheme;  ///< Whose keygen it has. Only the 2023 draft's is another's.
  const Draws* draws = &ways_to_draw(scheme).front();
  /// Of the coins that the file gives beside NIST's seed, those that follow from it.
  std::set<std::string> drawn_coins{};
  bool allows_digests = false;
};

struct Trial {
  enum class Judge : uint8_t {
    implementations,
    host,    ///< It cannot reach a kernel: a length is wrong, or its fields contradict each other.
    nobody,  ///< It asks for nothing that an implementation could do.
  };

  Judge judge = Judge::implementations;
  /// The host's: why it fails, or nothing if it passes. Nobody's: why not, to follow "N cases".
  std::string remark{};
  Record record{};
  std::set<std::string> ops{};
  std::multimap<std::string, std::string> origins{};  ///< The case's fields behind each buffer.
  std::set<std::string> derived{};                    ///< Keys that the reference made from seeds.
  /// For coins that are given beside NIST's seed: whether it draws them.
  std::map<std::string, bool> seed_agrees{};

  [[nodiscard]] bool can_test(const Workload& workload) const;

  /// The record, with zeros for the key that a key check leaves out. The reference judges that one.
  [[nodiscard]] Record inputs_for(const Workload& workload) const;

  /// Whether NIST's generator gave any of its coins.
  [[nodiscard]] bool draws_coins(const Case& entry) const;
};

Trial make_trial(const Case& entry, const Reading& reading);

}  // namespace pqbench
