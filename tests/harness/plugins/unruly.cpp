// A plug-in that computes the toy workload rightly, and misbehaves as a process. $UNRULY is
// "WHEN:WHAT": when is `open`, `info`, `run` or `close`. Each child appends its id to ./children.
#include <pqbench/plugin.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>

namespace {

std::string deed_at(const std::string& when) {
  const char* chosen = std::getenv("UNRULY");
  const std::string text = chosen != nullptr ? chosen : "";
  return text.starts_with(when + ":") ? text.substr(when.size() + 1) : "";
}

/// Whether this is the child.
bool record(pid_t child) {
  if (child > 0) {
    std::ofstream("children", std::ios::app) << child << '\n';
  }
  return child == 0;
}

[[noreturn]] void hang() {
  for (;;) {
    pause();
  }
}

void leave_daemon() {
  if (record(fork())) {
    setsid();
    if (record(fork())) {
      hang();
    }
    _exit(0);
  }
}

void misbehave(const std::string& when) {
  const std::string deed = deed_at(when);
  if (deed == "prints") {
    std::printf("from C;");
    std::ios::sync_with_stdio(false);
    std::cout << "from C++;";
  } else if (deed == "crashes") {
    std::printf("last words;");
    std::abort();
  } else if (deed == "hangs") {
    hang();
  } else if (deed == "exits") {
    std::exit(0);
  } else if (deed == "exits-at-once") {
    _exit(1);
  } else if (deed == "throws") {
    throw std::runtime_error("thrown");
  } else if (deed == "forks") {
    record(fork());
  } else if (deed == "forks-bare") {
    record(static_cast<pid_t>(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)));
  } else if (deed == "leaves-a-daemon") {
    leave_daemon();
  } else if (deed == "leaves-a-daemon-and-crashes") {
    leave_daemon();
    std::abort();
  } else if (deed == "forks-and-hangs") {
    record(fork());
    hang();
  }
}

int run(const void* /*context*/, const pqbench_batch* batch, const char** reason) {
  if (static bool is_first = true; std::exchange(is_first, false)) {
    misbehave("run");
  }
  if (deed_at("run") == "declines") {
    *reason = std::getenv("UNRULY_REASON");
    return PQBENCH_UNSUPPORTED;
  }
  for (size_t i = 0; i < batch->count; ++i) {
    uint64_t word = 0;
    std::memcpy(&word, batch->inputs[0].data + i * sizeof word, sizeof word);
    const std::array output{word + 1, word + 1};
    std::memcpy(batch->outputs[0].data + i * sizeof output, output.data(), sizeof output);
  }
  return PQBENCH_OK;
}

[[gnu::constructor]] void on_open() { misbehave("open"); }
[[gnu::destructor]] void on_close() { misbehave("close"); }

// The second is for the GPU, and is only ever selected.
std::array entries{
    pqbench_implementation{"toy", "increment", nullptr, nullptr, PQBENCH_HOST, 0, 0, nullptr, run},
    pqbench_implementation{"wide-toy", "increment", nullptr, nullptr, PQBENCH_DEVICE, 0, 0, nullptr,
                           run}};
const pqbench_plugin plugin{PQBENCH_PLUGIN_ABI, "unruly", "1", entries.size(), entries.data()};

}  // namespace

const pqbench_plugin* pqbench_plugin_info() {
  misbehave("info");
  if (deed_at("info") == "points-nowhere") {
    entries[0].scheme = reinterpret_cast<const char*>(8);
  }
  return &plugin;
}
