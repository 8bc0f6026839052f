#include "harness/measure/profile/profiler.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <memory>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "harness/worker/program.hpp"

namespace pqbench {
namespace {

namespace fs = std::filesystem;

constexpr const char* report_suffix = ".ncu-rep";

std::unique_ptr<FILE, int (*)(FILE*)> temporary_file() {
  FILE* file = std::tmpfile();
  if (file == nullptr) {
    throw DeviceError("cannot make a temporary file for ncu's output");
  }
  return {file, std::fclose};
}

/// Gives its exit status. `words` starts with "ncu".
int run_ncu(std::vector<std::string> words, int output) {
  std::optional<int> status = run_program(words, output);
  if (!status) {
    words.front() = "/usr/local/cuda/bin/ncu";  // The toolkit's installer leaves it off the PATH.
    status = run_program(words, output);
  }
  if (!status) {
    throw DeviceError("there is no ncu on the PATH: install Nsight Compute");
  }
  return *status;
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
  std::vector<std::string> words{
      "ncu",      "--clock-control",    "none",       "--profile-from-start",
      "off",      "--target-processes", "all",        "--nvtx",
      "--export", unfinished,           "--log-file", "stderr"};
  if (ncu_options.empty()) {
    words.insert(words.end(), {"--set", "full"});
  }
  words.insert(words.end(), ncu_options.begin(), ncu_options.end());
  words.push_back(fs::read_symlink("/proc/self/exe"));
  words.insert(words.end(), arguments.begin(), arguments.end());

  // What the command prints under ncu, it has printed already.
  const int status = run_ncu(words, fileno(temporary_file().get()));
  if (status != 0 || !fs::exists(unfinished)) {
    fs::remove(unfinished);
    throw DeviceError(fmt::format(
        "ncu wrote no report, and exited with status {}. The stage times above need no counters.\n"
        "  If it said ERR_NVGPUCTRPERM, the driver keeps its counters for administrators. To get "
        "them,\n"
        "  run as root (in a container, with --cap-add SYS_ADMIN), or load the nvidia module with\n"
        "  NVreg_RestrictProfilingToAdminUsers=0",
        status));
  }
  fs::rename(unfinished, report);
}

std::string read_ncu_report(const fs::path& report) {
  const auto page = temporary_file();
  if (run_ncu({"ncu", "--import", fs::absolute(report), "--csv", "--page", "raw", "--print-units",
               "base"},
              fileno(page.get())) != 0) {
    throw DeviceError(fmt::format("ncu cannot read {} back", report.string()));
  }
  return TextFile::read(fmt::format("/proc/self/fd/{}", fileno(page.get()))).text;
}

}  // namespace pqbench
