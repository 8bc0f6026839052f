#include "runtime/catalogue.hpp"
#include "schemes/mldsa/gpu/rounding.hpp"
#include "schemes/mldsa/reference/dsa.hpp"
#include "tests/harness/devices.hpp"
#include "tests/kernels/for_all.hpp"

namespace pqbench {
namespace {

namespace field23 = emulated::q8380417;
namespace kernel = emulated::mldsa;
namespace reference = mldsa::reference;
using field23::Fq;
using reference::n;
using reference::q;

std::vector<Record> pool(const std::string& scheme, const char* op, size_t count) {
  std::vector<Record> records(count);
  for (size_t index = 0; index < count; ++index) {
    records[index] = find_workload(scheme, op).oracle.make_input(7, index);
  }
  return records;
}

template <size_t set>
void require_right_rounding() {
  constexpr mldsa::ParameterSet params = mldsa::parameter_sets[set];
  constexpr int32_t values = params.high_values();
  const auto is_right = [&](int32_t r) {
    const auto [high, low] = reference::decompose(params, r);
    const auto made = kernel::decompose<params.gamma2>(r);
    return made.high == high && made.low == low && kernel::use_hint<params.gamma2>(r, 0) == high &&
           kernel::use_hint<params.gamma2>(r, 1) == (high + values + (low > 0 ? 1 : -1)) % values;
  };
  REQUIRE_FOR_ALL(0, q - 1, is_right(x));

  // Some move takes each w's low bits to each side of both ends of their range.
  const auto hints_right = [&](int32_t w) {
    const auto [high, low] = reference::decompose(params, w);
    constexpr int32_t end = params.gamma2;
    return std::ranges::all_of(std::array{-end - 1, -end, 1 - end, end, end + 1}, [&](int32_t to) {
      const bool changes = reference::decompose(params, Fq::mod(w + to - low)).high != high;
      return kernel::make_hint<end>({high, to}) == (changes ? 1 : 0);
    });
  };
  REQUIRE_FOR_ALL(0, (q - 1) / 1024, hints_right(x * 1024));
}

TEST_CASE("the kernels round every residue as the standard does", "[mldsa]") {
  require_right_rounding<0>();
  require_right_rounding<1>();
  const auto splits = [](int32_t r) {
    const auto [high, low] = kernel::split_key(r);
    return high * 8192 + low == r && -4096 < low && low <= 4096;
  };
  REQUIRE_FOR_ALL(0, q - 1, splits(x));
  REQUIRE_FOR_ALL(-q, q, (kernel::room_below(1000, x) < 0) == (std::abs(x) >= 1000));
}

TEST_CASE("the reductions modulo 8380417 hold over their whole ranges", "[mldsa]") {
  const auto reduces = [](int32_t x) {
    const int32_t least = Fq::centred(x);
    return field23::canonical(x) == Fq::mod(x) &&
           (std::abs(least) > 1 << 21 || field23::centred(x) == least);
  };
  REQUIRE_FOR_ALL(-2 * field23::loose_bound, 2 * field23::loose_bound, reduces(x));

  const auto divides = [](int64_t sum) {
    const int64_t value = field23::montgomery(sum);
    return std::abs(value) < q && (value * field23::montgomery_scale - sum) % q == 0;
  };
  constexpr int64_t steps = 1 << 20;
  REQUIRE_FOR_ALL(-steps, steps, divides(x * (field23::product_sum_bound / steps - 1)));
  REQUIRE_FOR_ALL(0, steps, divides(field23::product_sum_bound - x));
  REQUIRE_FOR_ALL(0, steps, divides(x - field23::product_sum_bound));
}

TEST_CASE("both NTTs modulo 8380417 match the definition on the worst signs", "[mldsa]") {
  for (const auto& [op, transform] :
       {std::pair<const char*, reference::Poly (*)(reference::Poly)>{"ntt", reference::ntt},
        {"intt", reference::inverse_ntt}}) {
    std::vector<Record> records(n / 4);
    for (unsigned input = 0; input < n; ++input) {
      reference::Poly unit{};
      unit[input] = 1;
      const reference::Poly weights = transform(unit);
      for (unsigned i = 0; i < records.size(); ++i) {
        const bool is_high = (reference::centred(weights[i * 5 % n]) >= 0) == (i % 2 == 0);
        // The kernels add q to what they split, so the second has the largest bytes.
        const int32_t most = i % 4 < 2 ? q - 1 : 0xFEFFFF - q;
        for (unsigned byte = 0; byte < 4; ++byte) {
          records[i][field::input].push_back(is_high ? most >> 8 * byte : 0);
        }
      }
    }
    test::require_all_pass({{"scheme", "ml-dsa-44"}, {"op", op}}, records);
  }
}

TEST_CASE("each sampler squeezes on when its stream runs out", "[mldsa]") {
  for (const mldsa::ParameterSet& params : mldsa::parameter_sets) {
    for (const char* op : {"keygen", "sign", "verify"}) {
      test::require_all_pass(
          {{"scheme", params.name}, {"op", op}, {"method", "scant-reserve"}, {"keys", "distinct"}},
          pool(params.name, op, 2));
    }
  }
}

TEST_CASE("a warp's slots take new items, and then further attempts of the last", "[mldsa]") {
  std::vector<Record> records = pool("ml-dsa-44", "sign", 75);
  records[40][field::context].resize(256);
  test::require_all_pass(
      {{"scheme", "ml-dsa-44"}, {"op", "sign"}, {"method", "butterfly"}, {"keys", "distinct"}},
      records);
}

// The kernel finds a position's row by counting the totals below it, whatever their order. So only
// the check that they rise refuses these.
TEST_CASE("a good signature with two of its totals swapped is refused", "[mldsa]") {
  for (const mldsa::ParameterSet& params : mldsa::parameter_sets) {
    const Workload& verify = find_workload(params.name, "verify");
    const Record good = verify.oracle.make_input(7, 0);
    REQUIRE(expected_outputs(verify, good).at(field::verify_status) == Bytes{0});
    std::vector<Record> records(params.k - 1, good);
    for (unsigned row = 0; row < records.size(); ++row) {
      uint8_t* totals = &records[row][field::signature][params.hint_offset() + params.omega];
      REQUIRE(totals[row] < totals[row + 1]);
      std::swap(totals[row], totals[row + 1]);
      records[row][field::verify_status] = {1};
    }
    test::require_all_pass({{"scheme", params.name}, {"op", "verify"}, {"keys", "distinct"}},
                           records);
  }
}

TEST_CASE("signing by ML-DSA-65 takes under 64 KB an item", "[mldsa]") {
  for (const Backend backend : test::kernel_backends()) {
    const CatalogueEntry& entry = find_entry(backend, "ml-dsa-65", "sign", "butterfly");
    for (const size_t batch : {1, 33, 1 << 17}) {
      const Plan plan(*entry.spec, entry.planner, batch, {.slices = 4});
      REQUIRE(plan.workspace_bytes() / batch + entry.spec->bytes_moved() < 64000);
    }
  }
}

}  // namespace
}  // namespace pqbench
