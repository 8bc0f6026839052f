// Reading the files and folders that `verify` is given. Each file ends up read, or named here.
#pragma once

#include "kat/suite.hpp"

namespace pqbench {

struct VectorFiles {
  struct Unread {
    std::string file;
    std::string message;  ///< It names the file, and the cause.
  };

  std::vector<Suite> suites;          ///< Each is for a scheme that pqbench has.
  std::vector<Unread> unread;         ///< Files, or parts of them, with nothing for a scheme here.
  std::vector<std::string> damage;    ///< A message for each vector file that cannot be read.
  std::vector<std::string> refusals;  ///< A message for each given path that gave no suite.
};

/// Tells the formats apart by content, and searches folders to any depth.
VectorFiles read_vector_files(const std::vector<std::string>& paths);

}  // namespace pqbench
