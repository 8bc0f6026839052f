// What the types refuse. Each claim is checked by the compiler.
#include <catch2/catch_test_macros.hpp>
#include <functional>

#include "kernels/ntt/butterfly.hpp"
#include "kernels/product/ntt_domain.hpp"

namespace pqbench::emulated::q3329 {
namespace {

template <class A, class B>
constexpr bool can_add = requires(A a, B b) { map(a, b, std::plus<>()); };

TEST_CASE("polynomials add only within one domain and one layout", "[poly]") {
  STATIC_REQUIRE(can_add<PlainPoly<Runs<4>>, PlainPoly<Runs<4>>>);
  STATIC_REQUIRE_FALSE(can_add<PlainPoly<Runs<4>>, NttPoly<Runs<4>>>);
  STATIC_REQUIRE_FALSE(can_add<PlainPoly<Runs<4>>, PlainPoly<Runs<1>>>);
}

TEST_CASE("a transform and a product take only their own domain", "[poly]") {
  using Forward = Transformer<Butterfly<Plantard>, Direction::forward, Input::residues>;
  STATIC_REQUIRE(std::is_invocable_r_v<std::array<NttPoly<Runs<4>>, 2>, Forward,
                                       std::array<PlainPoly<Runs<1>>, 2>>);
  STATIC_REQUIRE_FALSE(std::is_invocable_v<Forward, std::array<NttPoly<Runs<1>>, 2>>);

  using Product = VectorProduct<structure::Schoolbook, Runs<4>, 2>;
  STATIC_REQUIRE(std::is_constructible_v<Product, std::array<NttPoly<Runs<4>>, 2>>);
  STATIC_REQUIRE_FALSE(std::is_constructible_v<Product, std::array<PlainPoly<Runs<4>>, 2>>);
}

TEST_CASE("a type without a transform is no NTT method", "[poly]") {
  struct LayoutsOnly : NttDefaults {
    using Plain = Runs<4>;
    using Transformed = Runs<4>;
  };
  STATIC_REQUIRE(NttMethod<Butterfly<Montgomery>>);
  STATIC_REQUIRE_FALSE(NttMethod<LayoutsOnly>);
}

}  // namespace
}  // namespace pqbench::emulated::q3329
