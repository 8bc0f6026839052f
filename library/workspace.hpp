// What lies where in a call's workspace, and which parts of it hold secrets.
#pragma once

#include "library/parameters.hpp"

namespace pqbench::library {

/// The plan's scratch memory, and then a piece for each buffer that the library may make itself.
class Workspace {
 public:
  using Piece = Plan::Scratch;

  Workspace(const Plan& plan, std::span<const Parameter> parameters);

  [[nodiscard]] size_t bytes() const { return bytes_; }

  /// Empty for a parameter that only a caller can give.
  [[nodiscard]] Span piece(std::byte* workspace, size_t parameter) const {
    return {workspace + pieces_[parameter].offset, pieces_[parameter].bytes};
  }

  /// What to erase after a call, in as few pieces as is worth while.
  [[nodiscard]] std::span<const Piece> secrets(bool drew_coins) const {
    return drew_coins ? secrets_with_coins_ : secrets_;
  }

 private:
  size_t bytes_;
  std::vector<Piece> pieces_;
  std::vector<Piece> secrets_;
  std::vector<Piece> secrets_with_coins_;
};

}  // namespace pqbench::library
