#include "kat/files/records.hpp"

#include <algorithm>

#include "tests/fuzz/suites.hpp"

void pqbench::fuzz::read(const std::string& input) {
  const std::vector<Suite> suites = parse_records(TextFile::from_bytes("input", input));
  require(!suites.empty(), "a file has suites");
  for (const Suite& suite : suites) {
    for (const Case& entry : suite.cases) {
      size_t digits = 0;
      for (const auto& [name, bytes] : entry.fields) {
        require(!bytes.empty() || entry.expects_refusal() || name == field::message ||
                    name == field::context,
                "a value that is to be accepted has bytes");
        digits += 2 * bytes.size();
      }
      require(digits <= input.size(), "a case holds no more than its file");
    }
  }
  std::ranges::for_each(suites, prepare);
}
