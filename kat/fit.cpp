#include "kat/fit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/names.hpp"
#include "kat/known_answers.hpp"
#include "schemes/kem.hpp"

namespace pqbench {
namespace {

/// Enough to tell versions apart even if a record or two is damaged.
constexpr size_t cases_tried = 8;

const KatProcedure& kem(const std::string& scheme) {
  return *find_workload(scheme, "keygen").oracle.kat;
}

std::map<std::string, size_t> field_sizes(const std::string& scheme) {
  std::map<std::string, size_t> sizes;
  for (const char* op : kem_ops) {
    const Spec& spec = find_workload(scheme, op).spec;
    for (size_t i = 0; i < spec.buffer_count(); ++i) {
      sizes[spec.buffer(i).name] = spec.buffer(i).bytes;
    }
  }
  return sizes;
}

std::string describe_fields(const Case& entry) {
  std::vector<std::string> fields;
  for (const auto& [name, bytes] : entry.fields) {
    fields.push_back(fmt::format("{} of {} bytes", name, bytes.size()));
  }
  return fields.empty() ? "no fields" : fmt::format("{}", fmt::join(fields, ", "));
}

/// The scheme that the suite declares, or else the first with its sizes.
std::string nominal_scheme(const Suite& suite, const std::vector<std::string>& schemes) {
  const Case& first = suite.cases.front();
  const auto found = std::ranges::find_if(schemes, [&](const std::string& scheme) {
    return suite.declared_scheme ? name_matches(scheme, *suite.declared_scheme)
                                 : !find_wrong_length(scheme, first.fields);
  });
  if (found != schemes.end()) {
    return *found;
  }
  if (suite.declared_scheme) {
    throw UsageError(suite.file + ": " +
                     unknown_name_message("parameter set", *suite.declared_scheme, schemes));
  }
  throw UsageError(
      fmt::format("{}:{}: no scheme here has the sizes of {}, which may be truncated: {}",
                  suite.file, first.line, first.label, describe_fields(first)));
}

/// The nominal scheme, and then its other versions: those whose secret keys have the same size.
std::vector<std::string> candidates(const Suite& suite) {
  const std::vector<std::string> all = kem_schemes();
  const std::string nominal = nominal_scheme(suite, all);
  std::vector<std::string> schemes{nominal};
  std::ranges::copy_if(all, std::back_inserter(schemes), [&](const std::string& scheme) {
    return scheme != nominal &&
           field_sizes(scheme).at(field::sk) == field_sizes(nominal).at(field::sk);
  });
  return schemes;
}

/// How many cases could test an operation, and with how many the reference agreed.
struct Agreement {
  size_t tried = 0;
  size_t agreed = 0;

  [[nodiscard]] bool is_full() const { return tried > 0 && agreed == tried; }
};

Agreement agreement(const Suite& suite, const std::string& scheme, const char* op) {
  const Workload& tested = find_workload(scheme, op);
  Agreement result;
  for (auto entry = suite.cases.begin(); entry != suite.cases.end() && result.tried < cases_tried;
       ++entry) {
    const Record record = complete_case(scheme, *entry);
    if (!find_wrong_length(scheme, record) && can_test(tested, *entry, record)) {
      ++result.tried;
      result.agreed +=
          std::ranges::all_of(expected_outputs(tested, record), [&](const auto& output) {
            return !record.contains(output.first) || record.at(output.first) == output.second;
          });
    }
  }
  return result;
}

Agreement agreement(const Suite& suite, const std::string& scheme) {
  Agreement total;
  for (const char* op : kem_ops) {
    const Agreement part = agreement(suite, scheme, op);
    total = {total.tried + part.tried, total.agreed + part.agreed};
  }
  return total;
}

std::string with_revision(const std::string& scheme) {
  return fmt::format("{} ({})", scheme, kem(scheme).revision);
}

}  // namespace

Record complete_case(const std::string& scheme, const Case& entry) {
  Record record = entry.fields;
  if (!entry.op && !find_wrong_length(scheme, record)) {
    add_coins(kem(scheme), record);
    kem(scheme).add_inner_values(record);
  }
  return record;
}

bool can_test(const Workload& workload, const Case& entry, const Record& record) {
  if (entry.op) {
    return *entry.op == workload.spec.op;
  }
  const auto is_given = [&](const Buffer& buffer) { return record.contains(buffer.name); };
  // A status alone would let a record pass on no more than its key being well formed.
  const auto is_answer = [&](const Buffer& buffer) {
    return is_given(buffer) && (workload.spec.op != "encaps" || buffer.name != field::pk_status);
  };
  return std::ranges::all_of(workload.spec.inputs, is_given) &&
         std::ranges::any_of(workload.spec.outputs, is_answer);
}

std::optional<WrongLength> find_wrong_length(const std::string& scheme, const Record& record) {
  for (const auto& [name, bytes] : field_sizes(scheme)) {
    if (record.contains(name) && record.at(name).size() != bytes) {
      return WrongLength{name, fmt::format("{} has {} bytes, and {} takes {}", name,
                                           record.at(name).size(), scheme, bytes)};
    }
  }
  return std::nullopt;
}

std::optional<std::string> choose_scheme(const Suite& suite, const std::set<std::string>& allowed) {
  const std::vector<std::string> schemes = candidates(suite);
  const Case& first = suite.cases.front();
  std::optional<std::string> best;
  size_t most_agreed = 0;
  for (const std::string& scheme : schemes) {
    if (!allowed.contains(scheme)) {
      continue;
    }
    if (suite.declared_scheme) {
      return scheme;
    }
    const Agreement found = agreement(suite, scheme);
    if (found.tried == 0 && !find_wrong_length(scheme, first.fields)) {
      throw UsageError(fmt::format("{}:{}: {} has too few fields to test any operation: {}",
                                   suite.file, first.line, first.label, describe_fields(first)));
    }
    if (!best || found.agreed > most_agreed) {
      best = scheme;
      most_agreed = found.agreed;
    }
  }
  return best;
}

std::optional<std::string> explain_misfit(const Suite& suite, const std::string& scheme) {
  std::vector<std::string> others = candidates(suite);
  std::erase(others, scheme);
  if (!agreement(suite, scheme).is_full()) {
    for (const std::string& other : others) {
      if (agreement(suite, other).is_full()) {
        return fmt::format("the file fits {}, not {}", with_revision(other), with_revision(scheme));
      }
    }
  }
  std::vector<std::string> parts;
  bool fits_another = false;
  bool fits_none = false;
  for (const char* op : kem_ops) {
    const auto fits = [&](const std::string& other) {
      return agreement(suite, other, op).is_full();
    };
    const Agreement own = agreement(suite, scheme, op);
    if (own.is_full()) {
      parts.push_back(fmt::format("its {} fits {}", op, with_revision(scheme)));
    } else if (const auto found = std::ranges::find_if(others, fits); found != others.end()) {
      fits_another = true;
      parts.push_back(fmt::format("its {} fits {}", op, with_revision(*found)));
    } else if (own.tried > 1 && own.agreed == 0) {
      fits_none = true;
      parts.push_back(fmt::format("its {} fits none", op));
    }
  }
  if (!fits_another && !fits_none) {
    return std::nullopt;
  }
  return fmt::format("the file fits no one version here: {}. {}", fmt::join(parts, "; "),
                     kem(scheme).other_revisions);
}

}  // namespace pqbench
