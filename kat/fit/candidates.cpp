#include "kat/fit/candidates.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/names.hpp"
#include "kat/fit/agreement.hpp"
#include "kat/sizes.hpp"

namespace pqbench {
namespace {

/// Schemes that pqbench does not have, though it has one with the same sizes.
constexpr std::array lookalikes{"*kyber*90s*", "*saber*90s*", "*kyber*aes*"};

std::string describe_fields(const Suite& suite, const Case& entry) {
  std::vector<std::string> fields;
  for (const auto& [name, bytes] : entry.fields) {
    fields.push_back(fmt::format("{} of {} bytes", suite.spelling_of(name), bytes.size()));
  }
  return fields.empty() ? "no fields" : fmt::format("{}", fmt::join(fields, ", "));
}

/// The case whose sizes are the suite's: the first whose lengths are not wrong on purpose.
const Case& anchor_of(const Suite& suite) {
  auto found = std::ranges::find_if_not(suite.cases, &Case::may_test_length);
  if (found == suite.cases.end()) {
    found = std::ranges::find_if(suite.cases, [&](const Case& entry) {
      const SchemeSizes* sizes = scheme_sized(entry, suite.family);
      return sizes != nullptr && (sizes->checks_keys || entry.has_signature());
    });
  }
  return found == suite.cases.end() ? suite.cases.front() : *found;
}

std::vector<std::string> schemes_that_fit(const Suite& suite) {
  const Case& anchor = anchor_of(suite);
  const SchemeSizes* named = suite.declared_scheme ? &sizes_of(*suite.declared_scheme)
                                                   : scheme_named(suite.heading, suite.family);
  std::vector<std::string> schemes;
  // In JSON a wrong length cannot be a cut, so it is a wrong answer.
  if (named != nullptr && (suite.layout == Suite::Layout::acvp || anchor.expects_refusal() ||
                           (suite.declared_scheme && anchor.may_test_length()) ||
                           find_wrong_lengths(*named, anchor, /*allows_digests=*/true).empty())) {
    schemes.push_back(named->scheme);
  }
  for (const SchemeSizes& sizes : all_sizes(suite.family)) {
    const bool fits = anchor.may_test_length()
                          ? &sizes == scheme_sized(anchor, suite.family)
                          : find_wrong_lengths(sizes, anchor, /*allows_digests=*/false).empty();
    if (fits && &sizes != named && !suite.declared_scheme) {
      schemes.push_back(sizes.scheme);
    }
  }
  return schemes;
}

/// No cut leaves many records alike, or changes several fields of one.
[[noreturn]] void refuse_sizes(const Suite& suite) {
  const Case& anchor = anchor_of(suite);
  const SchemeSizes* nearest = scheme_named(suite.heading, suite.family);
  nearest = nearest != nullptr ? nearest : scheme_sized(anchor, suite.family);
  const bool is_lone = suite.cases.front().line == suite.cases.back().line;
  for (const SchemeSizes& sizes : all_sizes(suite.family)) {
    if (nearest == nullptr && is_lone && find_wrong_lengths(sizes, anchor, false).size() == 1) {
      nearest = &sizes;
    }
  }
  const std::string place = fmt::format("{}:{}", suite.file, anchor.line);
  const std::string fields = describe_fields(suite, anchor);
  if (nearest == nullptr) {
    throw OtherScheme(fmt::format(
        "{}: it is for another scheme, since no scheme here has the sizes of its records: {}",
        place, fields));
  }
  const auto wrong = find_wrong_lengths(*nearest, anchor, /*allows_digests=*/false);
  const std::string cause = wrong.size() == 1 ? wrong.front().message : fields;
  if (suite.declared_scheme) {
    throw UsageError(fmt::format("{}: {} does not have the sizes of {}, and may be truncated: {}",
                                 place, anchor.label, *suite.declared_scheme, cause));
  }
  throw UsageError(fmt::format("{}: no scheme here has the sizes of {}, which may be truncated: {}",
                               place, anchor.label, cause));
}

/// The name alone is not enough to leave a file unchecked: the records must bear it out.
void refuse_lookalike(const Suite& suite, const Sample& sample,
                      const std::vector<std::string>& schemes) {
  const std::string& name = suite.heading.empty() ? suite.title : suite.heading;
  if (std::ranges::none_of(lookalikes,
                           [&](const char* glob) { return name_matches(glob, name); })) {
    return;
  }
  if (std::ranges::all_of(schemes, [&](const std::string& scheme) {
        return fit_draws(suite, sample, scheme, scheme).agreement.values.agreed == 0;
      })) {
    throw OtherScheme(fmt::format("{}:{}: it is for another scheme: {}", suite.file,
                                  suite.cases.front().line, name));
  }
}

}  // namespace

std::vector<std::string> candidates(const Suite& suite) {
  std::vector<std::string> schemes = schemes_that_fit(suite);
  for (const SchemeSizes& sizes : all_sizes(suite.family)) {
    if (!schemes.empty() && sizes.of(field::sk) == sizes_of(schemes.front()).of(field::sk) &&
        std::ranges::count(schemes, sizes.scheme) == 0) {
      schemes.push_back(sizes.scheme);
    }
  }
  return schemes;
}

void require_known_scheme(const Suite& suite) {
  const std::vector<std::string> schemes = candidates(suite);
  const Sample sample = sample_of(suite);
  refuse_lookalike(suite, sample, schemes);
  if (schemes.empty()) {
    refuse_sizes(suite);
  }
  if (suite.layout == Suite::Layout::bare_keys &&
      (sample.size() == 1 ||
       measure_agreement(sample, usual_reading(suite, schemes.front())).values.agreed == 0)) {
    throw OtherScheme(fmt::format(
        "{}: its values have no names, and are not a list of keys to refuse", suite.file));
  }
  for (const Case* entry : sample) {
    if (std::ranges::all_of(schemes, [&](const std::string& scheme) {
          const Trial trial = make_trial(*entry, usual_reading(suite, scheme));
          // Another version's sizes fail it, but that tests nothing.
          return trial.judge == Trial::Judge::host
                     ? scheme != schemes.front()
                     : trial.judge == Trial::Judge::implementations && trial.ops.empty();
        })) {
      const bool has_lines = suite.layout != Suite::Layout::acvp;
      throw UsageError(fmt::format("{}{}: {} has too few fields to test any operation: {}",
                                   suite.file, has_lines ? fmt::format(":{}", entry->line) : "",
                                   entry->label, describe_fields(suite, *entry)));
    }
  }
}

std::optional<Reading> choose_reading(const Suite& suite, const std::set<std::string>& allowed) {
  const Sample sample = sample_of(suite);
  const auto rank = [](const Fit& fit) {
    return std::pair(fit.agreement.values.agreed, fit.agreement.values.tried > 0);
  };
  std::optional<Fit> best;
  for (const std::string& scheme : candidates(suite)) {
    if (!allowed.contains(scheme)) {
      continue;
    }
    Fit fit = fit_draws(suite, sample, scheme, scheme);
    if (!best || rank(fit) > rank(*best)) {
      best = std::move(fit);
    }
    if (suite.declared_scheme || best->agreement.values.is_full() || best->agreement.is_settled()) {
      break;
    }
  }
  return best ? std::optional(best->reading) : std::nullopt;
}

}  // namespace pqbench
