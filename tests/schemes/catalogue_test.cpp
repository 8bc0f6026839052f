// What every built-in implementation must say of itself.
#include "runtime/catalogue.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <set>

#include "runtime/plan.hpp"

namespace pqbench {
namespace {

TEST_CASE("every stage names its unit, and every pipeline all that it writes", "[catalogue]") {
  REQUIRE(catalogue().size() > 1000);
  for (const CatalogueEntry& entry : catalogue()) {
    const Spec& spec = *entry.spec;
    CAPTURE(spec.scheme, spec.op, entry.variant.method.value_or(""));
    const Plan plan(spec, entry.planner, 5);
    std::set<size_t> written;
    for (const PlannedStage& stage : plan.stages()) {
      CAPTURE(stage.name);
      REQUIRE((stage.writes || plan.stages().size() == 1));
      // The plots show that kind as time on the bus.
      REQUIRE(stage.kind != StageKind::copy);
      for (const StageKernel& choice : stage.kernels) {
        REQUIRE(choice.kernel.traits.unit != Unit::unknown);
      }
      written.insert(stage.written.begin(), stage.written.end());
    }
    if (plan.stages().size() > 1) {
      REQUIRE(written.size() == spec.outputs.size() + plan.scratch().size());
    }
    REQUIRE(std::ranges::any_of(plan.stages(), &Stage::holds_method));
  }
}

}  // namespace
}  // namespace pqbench
