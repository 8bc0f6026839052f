#include "library/workspace.hpp"

#include <algorithm>

#include "base/sizes.hpp"

namespace pqbench::library {
namespace {

using Kind = Parameter::Kind;
using Piece = Workspace::Piece;

/// Erasing a shorter gap between two secrets is quicker than a second call.
constexpr size_t least_skipped_bytes = size_t{64} << 10;

/// The matrix follows from the public key alone. It is five sixths of ML-KEM-768's scratch memory,
/// so it is the one thing worth leaving. All else is taken to be secret.
bool holds_only_the_matrix(const Plan& plan, size_t region) {
  bool is_written = false;
  for (const PlannedStage& stage : plan.stages()) {
    if (stage.may_write(region, plan.spec())) {
      if (stage.name != "sample-matrix" && stage.name != "expand-matrix") {
        return false;
      }
      is_written = true;
    }
  }
  return is_written;
}

/// Pieces come in ascending order.
void add_secret(std::vector<Piece>& secrets, Piece piece) {
  if (piece.bytes == 0) {
    return;
  }
  if (secrets.empty() ||
      piece.offset >= secrets.back().offset + secrets.back().bytes + least_skipped_bytes) {
    secrets.push_back(piece);
  } else {
    secrets.back().bytes = piece.offset + piece.bytes - secrets.back().offset;
  }
}

std::vector<Piece> secret_scratch(const Plan& plan) {
  std::vector<Piece> secrets;
  const size_t slices = std::min(plan.slice_count(), Plan::overlapping_slices);
  for (size_t i = 0; i < plan.scratch().size(); ++i) {
    const size_t region = plan.spec().buffer_count() + i % (plan.scratch().size() / slices);
    if (!holds_only_the_matrix(plan, region)) {
      add_secret(secrets, plan.scratch()[i]);
    }
  }
  return secrets;
}

}  // namespace

Workspace::Workspace(const Plan& plan, std::span<const Parameter> parameters)
    : bytes_(plan.workspace_bytes()),
      secrets_(secret_scratch(plan)),
      secrets_with_coins_(secrets_) {
  for (const Parameter& parameter : parameters) {
    const bool is_made = parameter.kind != Kind::plain && parameter.kind != Kind::variable;
    const Piece piece{round_up(bytes_, Plan::workspace_alignment),
                      plan.batch() * parameter.buffer.bytes};
    pieces_.push_back(is_made ? piece : Piece{0, 0});
    bytes_ = is_made ? piece.offset + piece.bytes : bytes_;
    if (parameter.kind == Kind::coins) {
      add_secret(secrets_with_coins_, piece);
    }
  }
}

}  // namespace pqbench::library
