#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "harness/plugins/installation.hpp"
#include "harness/results/build_info.hpp"
#include "harness/worker/program.hpp"

namespace pqbench::cli {
namespace {

using Words = std::vector<std::string>;

/// Offers `start` the command with each Python in turn, until it gives true. Throws DeviceError.
template <class Start>
void with_python(const Words& arguments, Start start) {
  const std::filesystem::path packages = lib_folder() / "python";
  if (!std::filesystem::exists(packages / "pqbench_plots")) {
    throw DeviceError("the plotting package is not in " + packages.string() +
                      ": copy the build's lib folder along with the executable");
  }
  // Python runs a folder's __main__.py with that folder, not the current one, on its path.
  Words words{"", packages.string()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const char* chosen = std::getenv("PQBENCH_PYTHON");
  const auto pythons = chosen != nullptr
                           ? std::vector<std::string_view>{chosen}
                           : std::vector<std::string_view>{build_info.python, "python3"};
  for (const std::string_view python : pythons) {
    words.front() = python;
    if (start(words)) {
      return;
    }
  }
  throw DeviceError("cannot run " + words.front() +
                    ": this needs a Python, on the PATH or named by PQBENCH_PYTHON, and for "
                    "plotting pandas and matplotlib");
}

}  // namespace

Exit hand_over_to_python(const Arguments& arguments) {
  with_python({arguments.argv.begin() + 1, arguments.argv.end()}, [](const Words& words) {
    become_program(words);
    return false;
  });
  return Exit::device;
}

void print_summary(const std::string& result_path) {
  print("\n");
  std::ignore = std::fflush(stdout);
  try {
    with_python({"summary", "--", result_path},
                [](const Words& words) { return run_program(words, STDOUT_FILENO).has_value(); });
  } catch (const DeviceError& error) {
    notice(std::string("no summary: ") + error.what());
  }
}

}  // namespace pqbench::cli
