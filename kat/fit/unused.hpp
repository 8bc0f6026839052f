// Finding the values of a case that no check has touched.
#pragma once

#include "kat/fit/trial.hpp"

namespace pqbench {

/// The fields of the case on which nothing depended, when these operations ran.
std::set<std::string> unused_fields(const Case& entry, const Trial& trial,
                                    const std::string& scheme, const std::set<std::string>& ops);

}  // namespace pqbench
