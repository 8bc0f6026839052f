// The commands, and the command line that they are given.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/select/request.hpp"
#include "harness/worker/exit.hpp"

namespace pqbench::cli {

struct Arguments {
  std::vector<std::string> argv;
  Flags flags;
  std::optional<std::string> config;
  std::optional<std::string> output;
  std::optional<std::string> shard;
  std::optional<std::string> budget;
  std::optional<std::string> rules_of;
  std::vector<std::string> files;
  std::vector<std::string> plugins;
  std::vector<std::string> ncu_options;
  bool ncu = false;
  bool force = false;
  bool resume = false;
  bool lenient = false;
  bool dry_run = false;
  bool json = false;
};

Exit sweep(const Arguments& arguments);
Exit tune(const Arguments& arguments);
Exit verify(const Arguments& arguments);
Exit profile(const Arguments& arguments);
Exit limits(const Arguments& arguments);
Exit merge(const Arguments& arguments);
Exit list(const Arguments& arguments);
Exit info(const Arguments& arguments);

/// Replaces this process with the Python package's command of the same name.
Exit hand_over_to_python(const Arguments& arguments);

/// Runs its `summary` command. If that cannot start, it says so and goes on.
void print_summary(const std::string& result_path);

}  // namespace pqbench::cli
