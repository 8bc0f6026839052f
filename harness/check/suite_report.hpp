// What became of each case of a suite, and the verdict that sums it up.
#pragma once

#include "kat/fit/trial.hpp"

namespace pqbench {

struct SuiteReport {
  std::string file;
  std::optional<std::string> scheme{};    ///< Empty if the selection leaves the suite's scheme out.
  std::vector<std::string> operations{};  ///< Those that ran on some case.
  size_t configurations = 0;
  size_t tested = 0;   ///< Cases that some configuration ran, or that the host decided.
  size_t passed = 0;   ///< Of those, the ones that every configuration got right.
  size_t not_run = 0;  ///< Cases that the selection, or an interrupt, left out.
  std::vector<std::string>
      decided_on_host{};  ///< The labels of tested cases that reached no kernel.
  std::map<std::string, size_t> untestable{};     ///< Cases that ask nothing of a kernel, by cause.
  std::map<std::string, size_t> unused_fields{};  ///< In how many tested cases each went unused.
  std::set<std::string> unknown_fields{};
  std::set<std::string> annotations{};
  std::optional<std::string> draws{};  ///< How NIST's generator was called, where that can vary.
  std::vector<std::string> notes{};
  std::vector<std::string> problems{};
};

class SuiteRun {
 public:
  /// Reads the suite under the best of these schemes. The suite must outlast this.
  SuiteRun(const Suite& suite, const std::set<std::string>& schemes);

  [[nodiscard]] const Trial& trial(size_t index) const { return trials_[index]; }
  [[nodiscard]] std::vector<size_t> cases_for(const Workload& workload) const;

  /// One configuration has run `op` on these cases.
  void note_run(const std::string& op, const std::vector<size_t>& cases);
  /// Only a case's first failure is kept.
  void note_failure(size_t index, std::string failure);
  void note_unsupported(std::string problem) { unsupported_.push_back(std::move(problem)); }

  /// After an interrupt it cannot be known which fields would have gone unused.
  [[nodiscard]] SuiteReport report(bool completed) const;

 private:
  void add_case(size_t index, bool completed, SuiteReport& report) const;
  [[nodiscard]] std::vector<std::string> notes() const;

  const Suite* suite_;
  std::optional<Reading> reading_;
  std::vector<Trial> trials_;
  size_t configurations_ = 0;
  std::vector<std::set<std::string>> ops_run_;  ///< On each case.
  std::map<size_t, std::string> failures_;
  std::vector<std::string> unsupported_;
};

}  // namespace pqbench
