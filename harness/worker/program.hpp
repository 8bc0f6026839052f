// Running another program to its end.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pqbench {

/// Its exit status, or nothing if there is no such program. Its standard output goes to the
/// descriptor `output`.
std::optional<int> run_program(std::vector<std::string> words, int output);

/// Puts it in this process's place. Returns only if there is no such program.
void become_program(std::vector<std::string> words);

}  // namespace pqbench
