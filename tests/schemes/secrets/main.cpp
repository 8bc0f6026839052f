// valgrind pqbench-secrets SCHEME: checks the scheme's KEM kernels, and prints a verdict on each.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <valgrind/valgrind.h>

#include "harness/select/axes.hpp"
#include "tests/schemes/secrets/tracking.hpp"

int main(int argc, char** argv) try {
  using namespace pqbench;
  if (argc != 2 || RUNNING_ON_VALGRIND == 0) {
    throw std::invalid_argument("usage: valgrind pqbench-secrets SCHEME");
  }
  bool all_clean = true;
  std::optional<test::Exchange> exchange;
  for (const Implementation& implementation : all_implementations()) {
    const Workload& workload = *implementation.workload;
    if (implementation.backend != Backend::emulator || workload.spec.role == Role::standalone ||
        workload.spec.scheme != argv[1]) {
      continue;
    }
    if (!exchange || exchange->data.workload != &workload) {
      exchange.emplace(workload);
    }
    std::vector<std::string> problems =
        test::find_leaks(implementation, *exchange, Path::throughput);
    if (problems.empty()) {
      problems = test::find_leaks(implementation, *exchange, Path::latency);
    }
    all_clean &= problems.empty();
    fmt::print("{}: {}\n", describe(implementation),
               problems.empty() ? "clean" : fmt::format("{}", fmt::join(problems, "; ")));
  }
  if (!exchange) {
    throw std::invalid_argument("the scheme has no KEM kernels");
  }
  return all_clean ? 0 : 1;
} catch (const std::exception& error) {
  std::ignore = std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
