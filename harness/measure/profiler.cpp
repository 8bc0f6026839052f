#include "harness/measure/profiler.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

#include "base/errors.hpp"

namespace pqbench {
namespace {

namespace fs = std::filesystem;

constexpr const char* report_suffix = ".ncu-rep";

/// Its exit status, or nothing if there is no such program. Its output goes to standard error.
std::optional<int> run_program(std::vector<std::string> words) {
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv.front(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    return std::nullopt;
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

fs::path claim_ncu_report(fs::path name, bool overwrite) {
  if (name.extension() != report_suffix) {
    name += report_suffix;
  }
  if (fs::exists(name) && !overwrite) {
    throw UsageError(fmt::format("{} exists; --force overwrites it", name.string()));
  }
  if (fs::is_directory(name) || access(fs::absolute(name).parent_path().c_str(), W_OK) != 0) {
    throw UsageError(fmt::format("cannot write {}", name.string()));
  }
  return name;
}

void run_under_ncu(const fs::path& report, const std::vector<std::string>& ncu_options,
                   const std::vector<std::string>& arguments) {
  // An earlier report is replaced only by a whole new one.
  const fs::path unfinished =
      report.parent_path() / fmt::format(".pqbench-{}{}", getpid(), report_suffix);
  // pqbench never sets a clock, and ncu would.
  std::vector<std::string> words{"ncu",      "--clock-control",
                                 "none",     "--profile-from-start",
                                 "off",      "--target-processes",
                                 "all",      "--nvtx",
                                 "--export", unfinished};
  if (ncu_options.empty()) {
    words.insert(words.end(), {"--set", "full"});
  }
  words.insert(words.end(), ncu_options.begin(), ncu_options.end());
  words.push_back(fs::read_symlink("/proc/self/exe"));
  words.insert(words.end(), arguments.begin(), arguments.end());

  std::optional<int> status = run_program(words);
  if (!status) {
    words.front() = "/usr/local/cuda/bin/ncu";  // The toolkit's installer leaves it off the PATH.
    status = run_program(words);
  }
  if (!status) {
    throw DeviceError("there is no ncu on the PATH: install Nsight Compute");
  }
  if (status != 0 || !fs::exists(unfinished)) {
    fs::remove(unfinished);
    throw DeviceError(fmt::format(
        "ncu wrote no report, and exited with status {}. If it says ERR_NVGPUCTRPERM, the driver "
        "keeps its counters for administrators",
        *status));
  }
  fs::rename(unfinished, report);
}

}  // namespace pqbench
