// NIST's ACVP vector sets for ML-KEM.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "kat/vector_file.hpp"
#include "kernels/hw/errors.hpp"

namespace pqbench {
namespace {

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

/// The vector set, taken out of the protocol's array wrapper if it has one. Null if there is none.
Json vector_set(const TextFile& file) {
  Json document = file.parse_json();
  if (!document.is_array()) {
    return document.contains("testGroups") ? document : Json();
  }
  const auto is_set = [](const Json& element) { return element.contains("testGroups"); };
  if (std::ranges::count_if(document, is_set) > 1) {
    file.fail(1, "it holds several vector sets: give each its own file");
  }
  const auto found = std::ranges::find_if(document, is_set);
  return found == document.end() ? Json() : *found;
}

const Json& member(const TextFile& file, const Json& object, const char* key, Json::value_t type) {
  if (!object.contains(key) || object[key].type() != type) {
    file.fail_near(fmt::format("\"{}\"", key),
                   fmt::format("\"{}\" is missing or is not {}", key, Json(type).type_name()));
  }
  return object[key];
}

const Json& list(const TextFile& file, const Json& object, const char* key) {
  return member(file, object, key, Json::value_t::array);
}

std::string text(const TextFile& file, const Json& object, const char* key) {
  return member(file, object, key, Json::value_t::string);
}

uint64_t case_id(const TextFile& file, const Json& test) {
  return member(file, test, "tcId", Json::value_t::number_unsigned);
}

class AcvpReader {
 public:
  AcvpReader(const TextFile& questions, const TextFile* answers)
      : questions_(questions), answers_(answers), set_(vector_set(questions)) {
    if (answers == nullptr) {
      return;
    }
    const Json results = vector_set(*answers);
    for (const char* key : {"vsId", "algorithm", "mode"}) {
      if (results.contains(key) && set_.contains(key) && results[key] != set_[key]) {
        answers->fail_near(key, fmt::format("its {} is not that of {}", key, questions.name));
      }
    }
    for (const Json& group : list(*answers, results, "testGroups")) {
      for (const Json& test : list(*answers, group, "tests")) {
        results_[case_id(*answers, test)] = test;
      }
    }
  }

  [[nodiscard]] std::vector<Suite> read() const {
    if (const std::string algorithm = text(questions_, set_, "algorithm"); algorithm != "ML-KEM") {
      questions_.fail_near("\"algorithm\"",
                           fmt::format("it tests {:.40}; only ML-KEM's sets are read", algorithm));
    }
    std::map<std::string, size_t> positions;
    std::vector<Suite> suites;
    for (const Json& group : list(questions_, set_, "testGroups")) {
      const std::string scheme = text(questions_, group, "parameterSet");
      const std::string name = group.contains("function") ? text(questions_, group, "function")
                                                          : text(questions_, set_, "mode");
      const Function* function = find_function(name);
      if (function == nullptr) {
        questions_.fail_near('"' + name + '"', fmt::format("unknown function '{:.40}'", name));
      }
      for (const Json& test : list(questions_, group, "tests")) {
        const auto [position, is_new] = positions.emplace(scheme, suites.size());
        if (is_new) {
          suites.push_back({.file = questions_.name, .declared_scheme = scheme, .cases = {}});
        }
        suites[position->second].cases.push_back(read_case(*function, group, test));
      }
    }
    if (suites.empty()) {
      questions_.fail(1, "it holds no cases");
    }
    return suites;
  }

 private:
  [[nodiscard]] Case read_case(const Function& function, const Json& group,
                               const Json& test) const {
    const uint64_t id = case_id(questions_, test);
    const auto result = results_.find(id);
    Case entry{.label = fmt::format("tcId {}", id), .fields = {}, .op = function.op};
    for (const auto& [key, name] : function.fields) {
      // Some releases give a decapsulation key once for its whole group.
      const bool answered = result != results_.end() && result->second.contains(key);
      const Json& holder = answered ? result->second : test.contains(key) ? test : group;
      if (!holder.contains(key)) {
        questions_.fail_near(
            fmt::format("\"tcId\": {},", id),
            fmt::format("{} has no \"{}\"{}", entry.label, key,
                        answers_ != nullptr ? ", here or in " + answers_->name : ""));
      }
      const Bytes bytes = read_value(answered ? *answers_ : questions_, holder, key, entry.label);
      entry.fields[name].insert(entry.fields[name].end(), bytes.begin(), bytes.end());
    }
    return entry;
  }

  static Bytes read_value(const TextFile& file, const Json& holder, const char* key,
                          const std::string& label) {
    if (std::string_view(key) == "testPassed") {
      const bool accepted = member(file, holder, key, Json::value_t::boolean);
      return {static_cast<uint8_t>(accepted ? 0 : 1)};
    }
    const std::string hex = text(file, holder, key);
    try {
      return from_hex(hex);
    } catch (const UsageError& error) {
      file.fail_near(hex, fmt::format("{} of {}: {}", key, label, error.what()));
    }
  }

  const TextFile& questions_;
  const TextFile* answers_;
  Json set_;
  std::map<uint64_t, Json> results_;
};

}  // namespace

AcvpPart acvp_part(const TextFile& file) {
  const Json set = vector_set(file);
  if (set.is_null()) {
    return AcvpPart::other;
  }
  for (const Json& group : list(file, set, "testGroups")) {
    for (const Json& test : list(file, group, "tests")) {
      if (!group.contains("parameterSet")) {
        return AcvpPart::results;
      }
      const bool answered = test.contains("k") || test.contains("testPassed") ||
                            (test.contains("d") && test.contains("ek"));
      return answered ? AcvpPart::projection : AcvpPart::prompt;
    }
  }
  file.fail(1, "it holds no cases");
}

std::vector<Suite> parse_acvp(const TextFile& questions, const TextFile* answers) {
  return AcvpReader(questions, answers).read();
}

}  // namespace pqbench
