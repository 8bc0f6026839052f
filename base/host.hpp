// How much of the host's memory there is, and how much this process may take.
#pragma once

#include <cstddef>
#include <filesystem>

namespace pqbench {

size_t physical_memory();

/// Less, where a container or a cluster's scheduler sets a limit through a control group. `root`
/// holds proc/ and sys/.
size_t usable_memory(const std::filesystem::path& root = "/");

}  // namespace pqbench
