// Processes that a plug-in forks. None may do the harness's work a second time, or outlive it.
#pragma once

#include <sys/types.h>

#include <set>

namespace pqbench {

/// From here on, a descendant that loses its parent becomes this process's child. Unlike a process
/// group, that also holds a daemon, and leaves Ctrl-Z working.
void adopt_orphans();

/// Says that any fork of this process, until one says the same, is a stray.
void claim_process();

/// Ends this process if it is a stray. It is cheap enough for a timed call.
void exit_if_stray();

/// When it goes, so do the children that came since it was made, and all of theirs.
class Strays {
 public:
  Strays();
  Strays(const Strays&) = delete;
  Strays& operator=(const Strays&) = delete;
  ~Strays();

 private:
  std::set<pid_t> spared_;  ///< Such as the `tee` of a shell's `> >(tee log)`.
};

}  // namespace pqbench
