#include "harness/plugins/library.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <optional>
#include <span>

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

PluginEntry as_entry(const pqbench_implementation_2& second) { return {second}; }

PluginEntry as_entry(const pqbench_implementation& first) {
  PluginEntry entry{};
  entry.scheme = first.scheme;
  entry.op = first.op;
  entry.method = first.method;
  entry.precision = first.precision;
  entry.place = first.place;
  entry.flags = first.flags;
  entry.scratch_bytes = first.scratch_bytes;
  entry.context = first.context;
  entry.first_run = first.run;
  return entry;
}

template <class Description>
Plugin describe(const Description* plugin, const char* function, unsigned abi) {
  if (plugin == nullptr) {
    throw UsageError(fmt::format("not a pqbench plug-in: {} is missing, or gives NULL", function));
  }
  if (plugin->abi != abi) {
    throw UsageError(fmt::format("it is for plug-in interface {}, and {} is for interface {}",
                                 plugin->abi, function, abi));
  }
  if (plugin->implementation_count == 0 || plugin->implementations == nullptr) {
    throw UsageError("it has no implementations");
  }
  Plugin described{plugin->name, plugin->version, {}};
  for (const auto& one : std::span(plugin->implementations, plugin->implementation_count)) {
    described.entries.push_back(as_entry(one));
  }
  return described;
}

Plugin load(const std::string& path) {
  const Diversion diversion;
  claim_process();
  const auto unless_forked = [loader = getpid()](auto* result) {
    if (getpid() != loader) {
      _exit(0);
    }
    return result;
  };
  void* library = unless_forked(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL));
  if (library == nullptr) {
    throw UsageError(fmt::format("cannot load it: {}", dlerror()));
  }
  constexpr const char* second_name = "pqbench_plugin_info_2";
  if (const auto info =
          reinterpret_cast<decltype(&pqbench_plugin_info_2)>(dlsym(library, second_name))) {
    return describe(unless_forked(info()), second_name, PQBENCH_PLUGIN_ABI_2);
  }
  constexpr const char* first_name = "pqbench_plugin_info";
  const auto info = reinterpret_cast<decltype(&pqbench_plugin_info)>(dlsym(library, first_name));
  return describe(unless_forked(info != nullptr ? info() : nullptr), first_name,
                  PQBENCH_PLUGIN_ABI);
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

Plugin open_library(const std::string& path, double hang_limit_s,
                    const std::function<void(const Plugin&)>& inspect) {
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
