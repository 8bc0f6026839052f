// Encapsulation for implementations that do not check the key.
#pragma once

#include "schemes/common/reference/workloads.hpp"

namespace pqbench {

/// Whether it is an encapsulation that refuses bad keys, and says so in a status byte.
bool checks_key(const Workload& workload);

/// Such a workload without its status byte, and with a good key in place of each bad one. It refers
/// to `checked`, which must outlast it.
Workload without_key_check(const Workload& checked);

}  // namespace pqbench
