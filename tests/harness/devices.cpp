#include "tests/harness/devices.hpp"

#include "base/errors.hpp"

namespace pqbench::test {

void require_all_pass(const Flags& flags, std::span<const Record> records) {
  for (const Backend backend : kernel_backends()) {
    Bench bench(backend, {});
    size_t ran = 0;
    for (const Configuration& configuration :
         expand(make_request(std::nullopt, flags), backend, Omitted::everything)) {
      INFO(backend_name(backend) << ": " << describe(*configuration.implementation));
      try {
        const auto verdicts = bench.replay_records(configuration, records);
        REQUIRE(verdicts.size() == records.size());
        for (size_t index = 0; index < verdicts.size(); ++index) {
          CAPTURE(index);
          REQUIRE(verdicts[index].value_or("right") == "right");
        }
        ++ran;
      } catch (const Unsupported&) {
        REQUIRE(backend == Backend::cuda);
      }
    }
    REQUIRE(ran > 0);
  }
}

}  // namespace pqbench::test
