#include "harness/worker/strays.hpp"

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>

namespace pqbench {
namespace {

bool is_stray = false;
thread_local bool is_claiming_thread = false;

void mark_stray() {
  is_stray = true;
  // This covers `kill -9`. The signal comes when the forking thread ends, so that must be one
  // which lasts as long as its process.
  if (std::exchange(is_claiming_thread, false)) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
  }
}

/// By a search, since not every kernel has /proc/self/task/*/children.
std::set<pid_t> children() {
  std::set<pid_t> found;
  int adopts = 0;
  prctl(PR_GET_CHILD_SUBREAPER, &adopts);
  if (siginfo_t any{}; adopts == 0 || waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) != 0) {
    return found;
  }
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error); entry != end(entry);
       entry.increment(error)) {
    // "PID (NAME) STATE PARENT ...", and the name may hold anything.
    std::string text;
    std::getline(std::ifstream(entry->path() / "stat"), text, '\0');
    std::istringstream after_name(text.substr(text.rfind(')') + 1));
    char state = 0;
    if (pid_t parent = 0; after_name >> state >> parent && parent == getpid()) {
      found.insert(std::stoi(text));
    }
  }
  return found;
}

}  // namespace

void adopt_orphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

void claim_process() {
  [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, mark_stray);
  is_stray = false;
  is_claiming_thread = true;
}

void exit_if_stray() {
  if (is_stray) {
    _exit(0);
  }
}

Strays::Strays() : spared_(children()) {}

Strays::~Strays() {
  // Each one that ends hands its own children to this process.
  for (bool ended_one = true; std::exchange(ended_one, false);) {
    for (const pid_t child : children()) {
      if (!spared_.contains(child) && kill(child, SIGKILL) == 0) {
        ended_one |= waitpid(child, nullptr, 0) == child;
      }
    }
  }
}

}  // namespace pqbench
