#include <algorithm>

#include "harness/select/numbers.hpp"
#include "harness/select/shard.hpp"
#include "tests/fuzz/target.hpp"

/// The text of an axis's value, or with a slash that of --shard.
void pqbench::fuzz::read(const std::string& input) {
  if (input.find('/') != std::string::npos) {
    const Shard shard = Shard::parse(input);
    require(shard.index < shard.count, "a shard is one of its count");
    return;
  }
  const std::vector<Amount> amounts = parse_amounts(input, /*allow_sm=*/true);
  require(!amounts.empty() && amounts.size() <= max_configurations, "a range is of a fit size");
  require(std::ranges::adjacent_find(amounts, std::greater_equal()) == amounts.end(), "it rises");
  require(parse_amounts(amounts.back().text(), true) == std::vector{amounts.back()},
          "a value's text gives that value");
}
