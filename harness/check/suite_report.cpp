#include "harness/check/suite_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "kat/fit/candidates.hpp"
#include "kat/fit/misfit.hpp"
#include "kat/fit/unused.hpp"
#include "kat/sizes.hpp"

namespace pqbench {

SuiteRun::SuiteRun(const Suite& suite, const std::set<std::string>& schemes)
    : suite_(&suite), reading_(choose_reading(suite, schemes)) {
  if (reading_) {
    trials_.resize(suite.cases.size());
    ops_run_.resize(suite.cases.size());
    parallel_for(trials_.size(),
                 [&](size_t index) { trials_[index] = make_trial(suite.cases[index], *reading_); });
  }
}

std::vector<size_t> SuiteRun::cases_for(const Workload& workload) const {
  std::vector<size_t> cases;
  if (reading_ && workload.spec.scheme == reading_->scheme) {
    for (size_t index = 0; index < trials_.size(); ++index) {
      if (trials_[index].can_test(workload)) {
        cases.push_back(index);
      }
    }
  }
  return cases;
}

void SuiteRun::note_run(const std::string& op, const std::vector<size_t>& cases) {
  ++configurations_;
  for (const size_t index : cases) {
    ops_run_[index].insert(op);
  }
}

void SuiteRun::note_failure(size_t index, std::string failure) {
  failures_.emplace(index, std::move(failure));
}

SuiteReport SuiteRun::report(bool completed) const {
  SuiteReport report{.file = suite_->file,
                     .configurations = configurations_,
                     .unknown_fields = suite_->unknown_fields,
                     .annotations = suite_->annotations};
  if (!reading_) {
    report.not_run = suite_->cases.size();
    return report;
  }
  const std::string& scheme = report.scheme.emplace(reading_->scheme);
  std::set<std::string> ops;
  for (size_t index = 0; index < trials_.size(); ++index) {
    add_case(index, completed, report);
    if (trials_[index].judge == Trial::Judge::implementations) {
      ops.insert(ops_run_[index].begin(), ops_run_[index].end());
    }
  }
  for (const Spec& spec : all_specs()) {
    if (spec.scheme == scheme && ops.erase(spec.op) > 0) {
      report.operations.push_back(spec.op);
    }
  }
  report.passed = report.tested - failures_.size();
  report.notes = notes();
  // A way to call the generator under which nothing passes is not one that was found.
  if (report.passed == 0) {
    report.draws.reset();
  }
  if (const auto misfit = failures_.empty() ? std::nullopt : explain_misfit(*suite_, scheme)) {
    report.problems.push_back(*misfit);
  }
  report.problems.insert(report.problems.end(), unsupported_.begin(), unsupported_.end());
  for (const auto& [index, failure] : failures_) {
    report.problems.push_back(fmt::format("{}: {}", suite_->cases[index].label, failure));
  }
  return report;
}

void SuiteRun::add_case(size_t index, bool completed, SuiteReport& report) const {
  const Case& entry = suite_->cases[index];
  const Trial& trial = trials_[index];
  if (trial.judge == Trial::Judge::nobody) {
    ++report.untestable[trial.remark];
    return;
  }
  if (ops_run_[index].empty()) {
    ++report.not_run;
    return;
  }
  ++report.tested;
  if (trial.judge == Trial::Judge::host) {
    report.decided_on_host.push_back(entry.label);
  }
  if (!report.draws && trial.draws_coins(entry) && ways_to_draw(reading_->scheme).size() > 1) {
    report.draws = reading_->draws->describe();
  }
  if (completed) {
    for (const std::string& name : unused_fields(entry, trial, reading_->scheme, ops_run_[index])) {
      ++report.unused_fields[suite_->spelling_of(name)];
    }
  }
}

std::vector<std::string> SuiteRun::notes() const {
  std::vector<std::string> notes;
  const SchemeSizes* named = scheme_named(suite_->heading);
  if (named != nullptr && named->scheme != reading_->scheme) {
    notes.push_back(fmt::format("its heading names {}, but it was checked as {}", named->scheme,
                                reading_->scheme));
  }
  if (suite_->layout == Suite::Layout::bare_keys) {
    notes.emplace_back("its lines have no names, and were taken as keys that must be refused");
  }
  if (std::ranges::any_of(trials_, [](const Trial& trial) { return !trial.derived.empty(); })) {
    notes.emplace_back("keys that it gives only as seeds were expanded by the reference");
  }
  return notes;
}

}  // namespace pqbench
