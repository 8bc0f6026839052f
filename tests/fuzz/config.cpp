#include "harness/select/config.hpp"

#include "harness/select/configurations.hpp"
#include "tests/fuzz/target.hpp"

void pqbench::fuzz::read(const std::string& input) {
  // Without a slash, plain or escaped, an include can name nothing outside the current folder.
  if (input.find_first_of("/\\") != std::string::npos) {
    return;
  }
  const Request request = parse_config(TextFile::from_bytes("input", input));
  require(!request.selections.empty(), "a request has selections");
  for (const Configuration& configuration : expand(request, Backend::cpu, Omitted::defaults)) {
    require(configuration.batch > 0, "a batch has items");
  }
}
