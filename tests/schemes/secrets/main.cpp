// valgrind pqbench-secrets short|all SCHEME: checks the scheme's kernels that take a secret, and
// prints a verdict on each. `short` keeps to the protocol's operations with distinct keys.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <valgrind/valgrind.h>

#include <algorithm>

#include "harness/select/axes.hpp"
#include "tests/schemes/secrets/tracking.hpp"

int main(int argc, char** argv) try {
  using namespace pqbench;
  const std::string_view extent = argc == 3 ? argv[1] : "";
  if ((extent != "short" && extent != "all") || RUNNING_ON_VALGRIND == 0) {
    throw std::invalid_argument("usage: valgrind pqbench-secrets short|all SCHEME");
  }
  const bool is_short = extent == "short";
  bool all_clean = true;
  std::optional<test::Exchange> exchange;
  for (const Implementation& implementation : all_implementations()) {
    const Workload& workload = *implementation.workload;
    if (implementation.backend != Backend::emulator || workload.spec.role == Role::standalone ||
        workload.spec.scheme != argv[2] ||
        std::ranges::none_of(workload.spec.inputs, &Buffer::is_secret)) {
      continue;
    }
    if (is_short && (workload.spec.role != Role::protocol || workload.spec.shares_key())) {
      continue;
    }
    const bool is_first = !exchange || exchange->data.workload != &workload;
    if (is_first) {
      exchange.emplace(workload);
    }
    std::vector<std::string> problems =
        test::find_leaks(implementation, *exchange, Path::throughput);
    // The paths differ in their hashing, which all methods share.
    for (const Path path : {Path::latency, Path::sliced}) {
      if (problems.empty() && (is_first || !is_short)) {
        problems = test::find_leaks(implementation, *exchange, path);
      }
    }
    all_clean &= problems.empty();
    fmt::print("{}: {}\n", describe(implementation),
               problems.empty() ? "clean" : fmt::format("{}", fmt::join(problems, "; ")));
  }
  if (!exchange) {
    throw std::invalid_argument("the scheme has no kernels that take a secret");
  }
  return all_clean ? 0 : 1;
} catch (const std::exception& error) {
  std::ignore = std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
