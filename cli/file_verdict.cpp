#include "cli/file_verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/table.hpp"
#include "cli/terminal.hpp"

namespace pqbench::cli {
namespace {

constexpr size_t problems_shown = 10;
constexpr size_t names_shown = 30;
constexpr size_t labels_shown = 3;

template <class Names>
std::string first_few(const Names& names, size_t shown) {
  const size_t count = std::min(names.size(), shown);
  return fmt::format("{}{}", fmt::join(names.begin(), std::next(names.begin(), count), ", "),
                     count < names.size() ? fmt::format(" and {} more", names.size() - count) : "");
}

std::string cases(size_t count) { return fmt::format("{} case{}", count, count == 1 ? "" : "s"); }

struct Totals {
  size_t tested = 0;
  size_t passed = 0;
  size_t on_host = 0;
  size_t untestable = 0;
  size_t not_run = 0;

  explicit Totals(std::span<const SuiteReport> suites) {
    for (const SuiteReport& suite : suites) {
      tested += suite.tested;
      passed += suite.passed;
      on_host += suite.decided_on_host.size();
      not_run += suite.not_run;
      for (const auto& [cause, count] : suite.untestable) {
        untestable += count;
      }
    }
  }

  [[nodiscard]] Json as_json() const {
    return {{"cases", tested},
            {"passed", passed},
            {"decided_on_host", on_host},
            {"untestable", untestable},
            {"not_run", not_run}};
  }
};

std::vector<std::string> remarks_on(const SuiteReport& suite) {
  std::vector<std::string> remarks = suite.notes;
  if (suite.draws) {
    remarks.push_back("NIST's generator drew " + *suite.draws);
  }
  std::vector<std::string> unused;
  unused.reserve(suite.unused_fields.size() + suite.unknown_fields.size());
  for (const auto& [name, count] : suite.unused_fields) {
    unused.push_back(count == suite.tested ? name : fmt::format("{} (in {})", name, cases(count)));
  }
  unused.insert(unused.end(), suite.unknown_fields.begin(), suite.unknown_fields.end());
  if (!unused.empty()) {
    remarks.push_back("unused fields: " + first_few(unused, names_shown));
  }
  if (!suite.decided_on_host.empty()) {
    remarks.push_back(fmt::format("{} decided on the host: {}", cases(suite.decided_on_host.size()),
                                  first_few(suite.decided_on_host, labels_shown)));
  }
  for (const auto& [cause, count] : suite.untestable) {
    remarks.push_back(fmt::format("not tested: {} {}", cases(count), cause));
  }
  const size_t shown = std::min(suite.problems.size(), problems_shown);
  std::copy_n(suite.problems.begin(), shown, std::back_inserter(remarks));
  if (shown < suite.problems.size()) {
    remarks.push_back(fmt::format("and {} more", suite.problems.size() - shown));
  }
  return remarks;
}

std::string summarise(const FileReport& report, const VectorFiles& files,
                      std::string_view backends) {
  const Totals total(report.suites);
  std::string text =
      report.completed
          ? fmt::format("{} of {} cases passed on the {}", total.passed, total.tested, backends)
          : fmt::format("interrupted after {} of {} configurations on the {}: {} begun, {} failed",
                        report.configurations_done, report.configurations, backends,
                        cases(total.tested), total.tested - total.passed);
  const auto add = [&](size_t count, const char* for_one, const char* for_many) {
    text += count == 0 ? "" : fmt::format("; {} {}", count, count == 1 ? for_one : for_many);
  };
  add(total.on_host, "of them was decided on the host", "of them were decided on the host");
  add(total.untestable, "more could not be tested", "more could not be tested");
  add(total.not_run, "more was not run", "more were not run");
  std::set<std::string_view> unread;
  for (const VectorFiles::Unread& file : files.unread) {
    unread.insert(file.file);
  }
  const size_t unread_files = unread.size();
  for (const SuiteReport& suite : report.suites) {
    unread.erase(suite.file);
  }
  add(unread.size(), "file was not read", "files were not read");
  add(unread_files - unread.size(), "file was read in part", "files were read in part");
  return text;
}

}  // namespace

std::string format_file_verdict(const FileReport& report, const VectorFiles& files,
                                std::string_view backends) {
  std::map<std::string_view, size_t> rows_of_file;
  for (const SuiteReport& suite : report.suites) {
    ++rows_of_file[suite.file];
  }
  std::vector<Json> table;
  std::string remarks;
  for (const SuiteReport& suite : report.suites) {
    const std::string operations = fmt::format("{}", fmt::join(suite.operations, ","));
    table.push_back({{"file", suite.file},
                     {"operations", operations.empty() ? "-" : operations},
                     {"scheme", or_null(suite.scheme)},
                     {"configurations", suite.configurations},
                     {"cases", suite.tested},
                     {"passed", suite.passed}});
    const bool needs_scheme = suite.scheme && rows_of_file[suite.file] > 1;
    for (const std::string& remark : remarks_on(suite)) {
      remarks += printable(fmt::format("{}: {}{}", suite.file,
                                       needs_scheme ? *suite.scheme + ": " : "", remark)) +
                 "\n";
    }
  }
  return fmt::format("{}\n{}{}\n", format_table(table), remarks,
                     summarise(report, files, backends));
}

Json file_verdict_as_json(const FileReport& report, const VectorFiles& files) {
  Json verdict = Totals(report.suites).as_json();
  verdict["files"] = Json::array();
  for (const SuiteReport& suite : report.suites) {
    Json row{{"file", suite.file},
             {"scheme", or_null(suite.scheme)},
             {"operations", suite.operations},
             {"configurations", suite.configurations}};
    row.update(Totals({&suite, 1}).as_json());
    row.update({{"host_cases", suite.decided_on_host},
                {"untestable_causes", suite.untestable},
                {"unused_fields", suite.unused_fields},
                {"unknown_fields", suite.unknown_fields},
                {"ignored_fields", suite.annotations},
                {"draws", or_null(suite.draws)},
                {"notes", suite.notes},
                {"problems", suite.problems}});
    verdict["files"].push_back(std::move(row));
  }
  verdict["not_read"] = Json::array();
  for (const auto& [file, message] : files.unread) {
    verdict["not_read"].push_back({{"file", file}, {"message", message}});
  }
  return verdict;
}

std::optional<std::string> describe_annotations(const std::vector<Suite>& suites) {
  std::set<std::string> names;
  for (const Suite& suite : suites) {
    names.insert(suite.annotations.begin(), suite.annotations.end());
  }
  if (names.empty()) {
    return std::nullopt;
  }
  return "ignored fields that only annotate: " + first_few(names, names_shown);
}

}  // namespace pqbench::cli
