#include "kat/fit/draws.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "kat/drbg.hpp"
#include "kat/sizes.hpp"
#include "schemes/common/reference/workloads.hpp"

namespace pqbench {
namespace {

constexpr size_t part_bytes = 32;

size_t bytes_of(const std::vector<Draws::Part>& call) {
  return std::accumulate(call.begin(), call.end(), size_t{0},
                         [](size_t sum, const Draws::Part& part) { return sum + part.bytes; });
}

Draws own_way(const KatProcedure& kem) {
  Draws draws;
  const auto add = [&](const char* name, const char* field, const std::vector<size_t>& sizes) {
    size_t offset = 0;
    for (const size_t bytes : sizes) {
      draws.calls.push_back({{name, field, offset, bytes}});
      offset += bytes;
    }
  };
  add("for keygen", field::keygen_coins, kem.keygen_draws);
  add("for encaps", field::encaps_coins, kem.encaps_draws);
  return draws;
}

std::vector<Draws> hedged_and_deterministic(const SchemeSizes& sizes) {
  const Draws::Part key{"the key's seed", field::keygen_coins, 0, sizes.of(field::keygen_coins)};
  const Draws::Part rnd{"rnd", field::sign_coins, 0, sizes.of(field::sign_coins)};
  return {{.calls = {{key}, {rnd}}}, {.calls = {{key}}, .zero_sign_coins = rnd.bytes}};
}

/// Every order of d, z and m, cut into calls in every way.
std::vector<Draws> ways_of_d_z_m(const KatProcedure& kem) {
  const std::array<Draws::Part, 3> parts{{{"d", field::keygen_coins, 0, part_bytes},
                                          {"z", field::keygen_coins, part_bytes, part_bytes},
                                          {"m", field::encaps_coins, 0, part_bytes}}};
  std::vector<Draws> ways;
  std::vector<Draws> restarting;
  std::array<size_t, 3> order{0, 1, 2};
  do {
    for (unsigned cuts = 0; cuts < 4; ++cuts) {
      Draws draws{.calls = {{parts[order[0]]}}};
      for (size_t i = 1; i < order.size(); ++i) {
        if ((cuts >> (i - 1) & 1) != 0) {
          draws.calls.emplace_back();
        }
        draws.calls.back().push_back(parts[order[i]]);
      }
      ways.push_back(draws);
      if (order.back() == 2 && draws.calls.back().size() == 1) {
        restarting.push_back({draws.calls, true});
      }
    }
  } while (std::ranges::next_permutation(order).found);
  // The first order's last two ways draw m alone, after one call for d and z or after two.
  const auto own = ways.begin() + 1 + static_cast<ptrdiff_t>(kem.keygen_draws.size());
  std::rotate(ways.begin(), own, own + 1);
  ways.insert(ways.end(), restarting.begin(), restarting.end());
  return ways;
}

}  // namespace

Record Draws::draw(ByteView seed) const {
  Record coins;
  if (zero_sign_coins > 0) {
    coins[field::sign_coins] = Bytes(zero_sign_coins);
  }
  Drbg generator(seed);
  for (const std::vector<Part>& call : calls) {
    if (restarts && &call == &calls.back()) {
      generator = Drbg(seed);
    }
    const Bytes drawn = generator.draw(bytes_of(call));
    const uint8_t* next = drawn.data();
    for (const Part& part : call) {
      Bytes& whole = coins[part.field];
      whole.resize(std::max(whole.size(), part.offset + part.bytes));
      std::copy_n(next, part.bytes, whole.data() + part.offset);
      next += part.bytes;
    }
  }
  return coins;
}

std::string Draws::describe() const {
  std::vector<std::string> texts;
  for (const std::vector<Part>& call : calls) {
    std::vector<std::string> names;
    std::ranges::transform(call, std::back_inserter(names), &Part::name);
    texts.push_back(fmt::format("{} ({} bytes)", fmt::join(names, " || "), bytes_of(call)));
  }
  return fmt::format("{}{}{}", fmt::join(texts, ", then "), restarts ? " from a fresh start" : "",
                     zero_sign_coins > 0 ? ", and signing was deterministic" : "");
}

const std::vector<Draws>& ways_to_draw(const std::string& scheme) {
  static const auto all = [] {
    std::map<std::string, std::vector<Draws>> ways;
    for (const SchemeSizes& sizes : all_sizes(Family::kem)) {
      const KatProcedure& kem = *find_workload(sizes.scheme, "keygen").oracle.kat;
      const bool has_d_z_m = sizes.of(field::keygen_coins) == 2 * part_bytes &&
                             sizes.of(field::encaps_coins) == part_bytes;
      ways[sizes.scheme] = has_d_z_m ? ways_of_d_z_m(kem) : std::vector{own_way(kem)};
    }
    for (const SchemeSizes& sizes : all_sizes(Family::signature)) {
      ways[sizes.scheme] = hedged_and_deterministic(sizes);
    }
    return ways;
  }();
  return all.at(scheme);
}

}  // namespace pqbench
