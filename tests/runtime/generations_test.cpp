#include "runtime/generations.hpp"

#include <catch2/catch_test_macros.hpp>

#include "base/errors.hpp"
#include "runtime/catalogue.hpp"
#include "runtime/cuda/advice.hpp"
#include "runtime/rules.hpp"

namespace pqbench {
namespace {

TEST_CASE("every implementation has a schedule on every generation", "[generations]") {
  for (const CatalogueEntry& entry : catalogue()) {
    if (entry.backend != Backend::cuda) {
      continue;
    }
    for (const Generation& generation : generations) {
      GenerationModel gpu(generation);
      for (const size_t batch : {size_t{1}, entry.spec->full_batch}) {
        CAPTURE(entry.spec->scheme, entry.spec->op, entry.variant.method.value_or(""),
                generation.name(), batch);
        const Plan plan(*entry.spec, entry.planner, batch,
                        {choose_slices(*entry.spec, batch, false, gpu.properties())});
        REQUIRE_NOTHROW(check_schedule(plan, choose_schedule(plan, gpu)));
      }
    }
  }
}

TEST_CASE("an SM holds as many blocks as its scarcest resource allows", "[generations]") {
  const Generation& ampere = generations[2];
  const auto blocks = [&](size_t shared_bytes, unsigned block) {
    return ampere.examine({.traits = {.shared_per_block = shared_bytes}}, block).resident_blocks /
           ampere.sm_count;
  };
  CHECK(blocks(0, 32) == 16);
  CHECK(blocks(0, 1024) == 1);
  CHECK(blocks(24 << 10, 32) == 4);
  CHECK(blocks(25 << 10, 32) == 3);
  CHECK_THROWS_AS(blocks(100 << 10, 32), Unsupported);
  CHECK_THROWS_AS(ampere.examine({.traits = {.min_architecture = 90}}, 32), Unsupported);
}

TEST_CASE("a GPU with no machine code of its own runs PTX", "[generations]") {
  CHECK(has_machine_code(90, "sm_90a compute_80"));
  CHECK(has_machine_code(89, "sm_75 sm_86 compute_86"));
  CHECK_FALSE(has_machine_code(80, "sm_90a compute_80"));
  CHECK_FALSE(has_machine_code(80, "sm_86"));
  CHECK_FALSE(has_machine_code(103, "sm_100a compute_100"));
}

}  // namespace
}  // namespace pqbench
