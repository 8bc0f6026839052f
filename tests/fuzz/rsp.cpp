#include "kat/vector_file.hpp"
#include "tests/fuzz/target.hpp"

void pqbench::fuzz::read(const std::string& input) {
  const Suite suite = parse_rsp(TextFile::from_bytes("input", input));
  require(!suite.cases.empty(), "a suite has cases");
  size_t digits = 0;
  for (const Case& entry : suite.cases) {
    require(!entry.fields.empty(), "a case has fields");
    for (const auto& [name, bytes] : entry.fields) {
      require(!bytes.empty(), "a field has bytes");
      digits += 2 * bytes.size();
    }
  }
  require(digits <= 2 * input.size(), "no field is held more than twice");
}
