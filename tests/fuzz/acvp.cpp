#include "kat/acvp.hpp"

#include "tests/fuzz/target.hpp"

/// A projection, or a prompt and its results with a form feed between them.
void pqbench::fuzz::read(const std::string& input) {
  const size_t gap = input.find('\f');
  const JsonFile questions(TextFile::from_bytes("prompt", input.substr(0, gap)));
  std::optional<JsonFile> answers;
  if (gap != std::string::npos) {
    answers.emplace(TextFile::from_bytes("results", input.substr(gap + 1)));
  }
  std::ignore = acvp_part(questions);
  const std::vector<Suite> suites = parse_acvp(questions, answers ? &*answers : nullptr);
  require(!suites.empty(), "a file has suites");
  for (const Suite& suite : suites) {
    require(suite.declared_scheme && !suite.cases.empty(), "a suite has a scheme and cases");
    for (const Case& entry : suite.cases) {
      require(entry.op && entry.fields.size() >= 2, "a case has an op, a question and an answer");
    }
  }
}
