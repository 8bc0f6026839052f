#include "kat/fit/misfit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "kat/fit/agreement.hpp"
#include "kat/fit/candidates.hpp"
#include "kat/sizes.hpp"

namespace pqbench {
namespace {

std::string with_revision(const std::string& scheme) {
  return fmt::format("{} ({})", scheme, find_workload(scheme, "keygen").oracle.kat->revision);
}

bool fits_every_case(const Suite& suite, const Fit& fit) {
  if (!fit.agreement.values.is_full()) {
    return false;
  }
  Sample all;
  for (const Case& entry : suite.cases) {
    all.push_back(&entry);
  }
  return measure_agreement(all, fit.reading).values.is_full();
}

/// The draft has round-3 Kyber's keygen, with the encaps and decaps that FIPS 203 kept.
std::optional<std::string> explain_draft(const Suite& suite, const Sample& sample,
                                         const std::vector<std::string>& versions) {
  const auto find = [&](std::string_view family) {
    return std::ranges::find_if(versions,
                                [&](const auto& name) { return name.starts_with(family); });
  };
  const auto standard = find("ml-kem-");
  const auto kyber = find("kyber-");
  if (standard == versions.end() || kyber == versions.end() ||
      fit_draws(suite, sample, *standard, *standard).agreement.values.is_full()) {
    return std::nullopt;
  }
  const Fit fit = fit_draws(suite, sample, *standard, *kyber);
  if (!fits_every_case(suite, fit)) {
    return std::nullopt;
  }
  const auto& ops = fit.agreement.ops;
  const bool draws = make_trial(*sample.front(), fit.reading).draws_coins(*sample.front());
  return fmt::format(
      "the file fits the 2023 draft of FIPS 203, not the standard: its keygen fits {}, {}{}",
      with_revision(*kyber),
      ops.contains("encaps") || ops.contains("decaps")
          ? fmt::format("and the rest fits {}", with_revision(*standard))
          : "whose keygen the draft shares",
      draws ? ". Its seeds draw " + fit.reading.draws->describe() : "");
}

/// Which version each operation fits, where that says more than the failures do.
std::optional<std::string> explain_by_op(const std::vector<Fit>& fits) {
  std::vector<std::string> parts;
  bool is_telling = false;
  for (const char* op : sizes_of(fits.front().reading.scheme).ops) {
    const auto count_of = [&](const Fit& fit) {
      return fit.agreement.ops.contains(op) ? fit.agreement.ops.at(op) : Agreement::Count();
    };
    const auto found =
        std::ranges::find_if(fits, [&](const Fit& fit) { return count_of(fit).is_full(); });
    if (found != fits.end()) {
      is_telling |= found != fits.begin();
      parts.push_back(fmt::format("its {} fits {}", op, with_revision(found->reading.scheme)));
    } else if (const auto own = count_of(fits.front()); own.tried > 1 && own.agreed == 0) {
      is_telling = true;
      parts.push_back(fmt::format("its {} fits none", op));
    }
  }
  if (!is_telling) {
    return std::nullopt;
  }
  return fmt::format("its first records fit no one version here: {}", fmt::join(parts, "; "));
}

}  // namespace

std::optional<std::string> explain_misfit(const Suite& suite, const std::string& scheme) {
  const Sample sample = sample_of(suite);
  std::vector<Fit> fits{fit_draws(suite, sample, scheme, scheme)};
  // Then the fault is an implementation's, or lies in a few records.
  if (fits.front().agreement.values.is_full() || fits.front().agreement.is_settled()) {
    return std::nullopt;
  }
  const std::vector<std::string> versions = candidates(suite);
  // Keygen alone fits both the draft and Kyber. The draft is then the news to one who wants ML-KEM.
  if (auto draft = explain_draft(suite, sample, versions)) {
    return draft;
  }
  for (const std::string& other : versions) {
    if (other != scheme) {
      fits.push_back(fit_draws(suite, sample, other, other));
      if (fits_every_case(suite, fits.back())) {
        return fmt::format("the file fits {}, not {}", with_revision(other), with_revision(scheme));
      }
    }
  }
  return explain_by_op(fits);
}

}  // namespace pqbench
