#include "harness/plugins/library.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <optional>

#include "base/errors.hpp"
#include "harness/worker/strays.hpp"
#include "harness/worker/worker.hpp"

namespace pqbench {
namespace {

/// What the libraries start as they load may serve them to the end. It is made by the first load.
std::optional<Strays> helpers;
double unload_limit_s = 0;

/// While it lasts, standard output goes to standard error.
class Diversion {
 public:
  Diversion() {
    flush_streams();
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }
  Diversion(const Diversion&) = delete;
  Diversion& operator=(const Diversion&) = delete;
  ~Diversion() {
    flush_streams();
    std::clearerr(stdout);
    dup2(saved_, STDOUT_FILENO);
    close(saved_);
  }

 private:
  int saved_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
};

const pqbench_plugin& load(const std::string& path) {
  const Diversion diversion;
  claim_process();
  const auto exit_if_forked = [loader = getpid()] {
    if (getpid() != loader) {
      _exit(0);
    }
  };
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  exit_if_forked();
  if (library == nullptr) {
    throw UsageError(fmt::format("cannot load it: {}", dlerror()));
  }
  const auto info =
      reinterpret_cast<decltype(&pqbench_plugin_info)>(dlsym(library, "pqbench_plugin_info"));
  const pqbench_plugin* plugin = info != nullptr ? info() : nullptr;
  exit_if_forked();
  if (plugin == nullptr) {
    throw UsageError("not a pqbench plug-in: pqbench_plugin_info is missing, or gives NULL");
  }
  if (plugin->abi != PQBENCH_PLUGIN_ABI) {
    throw UsageError(fmt::format("it is for plug-in interface {}, and this pqbench has {}",
                                 plugin->abi, PQBENCH_PLUGIN_ABI));
  }
  if (plugin->implementation_count == 0 || plugin->implementations == nullptr) {
    throw UsageError("it has no implementations");
  }
  return *plugin;
}

/// What `trial` prints is shown only if it fails, since the real load will print the same.
void try_in_worker(const std::function<void()>& trial, double hang_limit_s) {
  // A full pipe drops the rest, and so never blocks the library.
  std::array<int, 2> ends{-1, -1};
  std::ignore = pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK);
  const std::optional<std::string> failure = run_aside(
      [&] {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        try {
          trial();
        } catch (const UsageError&) {
          return;  // The real load reports it.
        }
      },
      hang_limit_s);
  std::array<char, 1 << 16> printed{};
  const ssize_t bytes = read(ends[0], printed.data(), printed.size());
  close(ends[0]);
  close(ends[1]);
  if (failure) {
    if (bytes > 0) {
      std::ignore = write(STDERR_FILENO, printed.data(), bytes);
    }
    throw DeviceError("while loading, " + *failure);
  }
}

}  // namespace

const pqbench_plugin& open_library(const std::string& path, double hang_limit_s,
                                   const std::function<void(const pqbench_plugin&)>& inspect) {
  if (!helpers) {
    adopt_orphans();
    helpers.emplace();
  }
  unload_limit_s = hang_limit_s;
  try_in_worker([&] { inspect(load(path)); }, hang_limit_s);
  return load(path);
}

void exit_if_libraries_are_open(int code) {
  if (!helpers) {
    return;
  }
  try {
    // All the work is done, so nothing that happens here is a failure.
    std::ignore = run_aside([] { std::exit(0); }, unload_limit_s);
  } catch (const std::exception&) {
    flush_streams();
  }
  helpers.reset();
  std::_Exit(code);
}

}  // namespace pqbench
