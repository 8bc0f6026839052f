#include "kat/acvp.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"

namespace pqbench {
namespace {

/// ML-KEM's longest has 3,168. A group's value is copied into each of its cases, so it needs a
/// bound.
constexpr size_t max_value_bytes = 8192;

/// What one kind of test group asks. Values that fill the same field are joined in order.
struct Function {
  std::string_view name;
  const char* op;
  std::vector<std::pair<const char*, const char*>> fields;  ///< ACVP's name, then ours.
};

const Function* find_function(std::string_view name) {
  static const std::vector<Function> functions{
      {"keyGen",
       "keygen",
       {{"d", field::keygen_coins},
        {"z", field::keygen_coins},
        {"ek", field::pk},
        {"dk", field::sk}}},
      {"encapsulation",
       "encaps",
       {{"ek", field::pk}, {"m", field::encaps_coins}, {"c", field::ct}, {"k", field::ss}}},
      {"decapsulation", "decaps", {{"dk", field::sk}, {"c", field::ct}, {"k", field::ss}}},
      {"encapsulationKeyCheck",
       "check-keys",
       {{"ek", field::pk}, {"testPassed", field::pk_status}}},
      {"decapsulationKeyCheck",
       "check-keys",
       {{"dk", field::sk}, {"testPassed", field::sk_status}}}};
  const auto found = std::ranges::find(functions, name, &Function::name);
  return found == functions.end() ? nullptr : &*found;
}

/// The vector set, within the protocol's array wrapper if it has one. Null if there is none.
const Json* find_vector_set(const JsonFile& file) {
  const auto is_set = [](const Json& value) { return value.contains("testGroups"); };
  const Json& root = file.root();
  if (!root.is_array()) {
    return is_set(root) ? &root : nullptr;
  }
  const Json* found = nullptr;
  for (const Json& element : root) {
    if (is_set(element) && std::exchange(found, &element) != nullptr) {
      file.fail(element, "it holds several vector sets: give each its own file");
    }
  }
  return found;
}

const Json& vector_set(const JsonFile& file) {
  const Json* set = find_vector_set(file);
  if (set == nullptr) {
    file.fail(file.root(), "not an ACVP vector set: it has no \"testGroups\"");
  }
  return *set;
}

const Json& list(const JsonFile& file, const Json& object, const char* key) {
  return file.member(object, key, Json::value_t::array);
}

const std::string& text(const JsonFile& file, const Json& object, const char* key) {
  return file.member(object, key, Json::value_t::string).get_ref<const std::string&>();
}

uint64_t case_id(const JsonFile& file, const Json& test) {
  return file.member(test, "tcId", Json::value_t::number_unsigned);
}

Bytes read_value(const JsonFile& file, const Json& holder, const char* key,
                 const std::string& label) {
  if (std::string_view(key) == "testPassed") {
    const bool accepted = file.member(holder, key, Json::value_t::boolean);
    return {static_cast<uint8_t>(accepted ? 0 : 1)};
  }
  const std::string& hex = text(file, holder, key);
  try {
    if (hex.size() > 2 * max_value_bytes) {
      throw UsageError(fmt::format("over {} bytes long", max_value_bytes));
    }
    return from_hex(trim(hex));
  } catch (const UsageError& error) {
    file.fail(holder[key], fmt::format("{} of {}: {}", key, label, error.what()));
  }
}

class AcvpReader {
 public:
  AcvpReader(const JsonFile& questions, const JsonFile* answers)
      : questions_(questions), answers_(answers), set_(vector_set(questions)) {
    if (answers != nullptr) {
      index_results(*answers);
    }
  }

  std::vector<Suite> read() && {
    if (const std::string& algorithm = text(questions_, set_, "algorithm"); algorithm != "ML-KEM") {
      questions_.fail(set_["algorithm"],
                      fmt::format("it tests {:.40}; only ML-KEM's sets are read", algorithm));
    }
    for (const Json& group : list(questions_, set_, "testGroups")) {
      read_group(group);
    }
    if (suites_.empty()) {
      questions_.fail(set_["testGroups"], "it holds no cases");
    }
    return std::move(suites_);
  }

 private:
  void index_results(const JsonFile& answers) {
    const Json& results = vector_set(answers);
    for (const char* key : {"vsId", "algorithm", "mode"}) {
      if (results.contains(key) && set_.contains(key) && results[key] != set_[key]) {
        answers.fail(results[key], fmt::format("its {} is not that of {}", key, questions_.name()));
      }
    }
    for (const Json& group : list(answers, results, "testGroups")) {
      for (const Json& test : list(answers, group, "tests")) {
        const uint64_t id = case_id(answers, test);
        if (*results_.emplace(id, &test).first->second != test) {
          answers.fail(test, fmt::format("tcId {} has two different answers", id));
        }
      }
    }
  }

  void read_group(const Json& group) {
    const std::string& scheme = text(questions_, group, "parameterSet");
    const Function& function = function_of(group);
    const Json& tests = list(questions_, group, "tests");
    if (tests.empty()) {
      return;
    }
    const auto [position, is_new] = positions_.emplace(scheme, suites_.size());
    if (is_new) {
      suites_.push_back({.file = questions_.name(), .declared_scheme = scheme, .cases = {}});
    }
    for (const Json& test : tests) {
      if (++cases_ > max_cases) {
        questions_.fail(test, fmt::format("it holds over {} cases", max_cases));
      }
      suites_[position->second].cases.push_back(read_case(function, group, test));
    }
  }

  [[nodiscard]] const Function& function_of(const Json& group) const {
    const bool has_own = group.contains("function");
    const Json& name = questions_.member(has_own ? group : set_, has_own ? "function" : "mode",
                                         Json::value_t::string);
    const Function* function = find_function(name.get_ref<const std::string&>());
    if (function == nullptr) {
      questions_.fail(name, fmt::format("unknown function '{:.40}'", name.get<std::string>()));
    }
    return *function;
  }

  [[nodiscard]] Case read_case(const Function& function, const Json& group,
                               const Json& test) const {
    const uint64_t id = case_id(questions_, test);
    const auto result = results_.find(id);
    Case entry{.label = fmt::format("tcId {}", id), .fields = {}, .op = function.op};
    for (const auto& [key, name] : function.fields) {
      // Some releases give a decapsulation key once for its whole group.
      const bool answered = result != results_.end() && result->second->contains(key);
      const Json& holder = answered ? *result->second : test.contains(key) ? test : group;
      if (!holder.contains(key)) {
        questions_.fail(test,
                        fmt::format("{} has no \"{}\"{}", entry.label, key,
                                    answers_ != nullptr ? ", here or in " + answers_->name() : ""));
      }
      const Bytes bytes = read_value(answered ? *answers_ : questions_, holder, key, entry.label);
      entry.fields[name].insert(entry.fields[name].end(), bytes.begin(), bytes.end());
    }
    return entry;
  }

  const JsonFile& questions_;
  const JsonFile* answers_;
  const Json& set_;
  std::map<uint64_t, const Json*> results_;
  std::map<std::string, size_t> positions_;  ///< Of each parameter set's suite.
  std::vector<Suite> suites_;
  size_t cases_ = 0;
};

}  // namespace

AcvpPart acvp_part(const JsonFile& file) {
  const Json* set = find_vector_set(file);
  if (set == nullptr) {
    return AcvpPart::other;
  }
  for (const Json& group : list(file, *set, "testGroups")) {
    for (const Json& test : list(file, group, "tests")) {
      if (!group.contains("parameterSet")) {
        return AcvpPart::results;
      }
      const bool answered = test.contains("k") || test.contains("testPassed") ||
                            (test.contains("d") && test.contains("ek"));
      return answered ? AcvpPart::projection : AcvpPart::prompt;
    }
  }
  file.fail((*set)["testGroups"], "it holds no cases");
}

std::vector<Suite> parse_acvp(const JsonFile& questions, const JsonFile* answers) {
  return AcvpReader(questions, answers).read();
}

}  // namespace pqbench
