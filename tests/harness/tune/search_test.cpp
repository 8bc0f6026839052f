// The search, on a made-up GPU whose times follow from a formula.
#include "harness/tune/search.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "harness/tune/space.hpp"
#include "harness/tune/tuned_file.hpp"
#include "harness/tune/tuner.hpp"

namespace pqbench {
namespace {

const Generation& turing = parse_generation("sm_75");
const Generation& hopper = parse_generation("sm_90");

Goal goal_of(Flags flags, Backend backend = Backend::cuda) {
  flags.insert({{"scheme", "ml-kem-768"}, {"op", "encaps"}, {"batch", "20000"}});
  const auto goals = find_goals(make_request(std::nullopt, flags), backend, std::nullopt);
  REQUIRE(goals.size() == 1);
  return goals.front();
}

class MadeUpTrials final : public Trials {
 public:
  using Cost = std::function<std::optional<double>(const Configuration&, Purpose)>;

  MadeUpTrials(Cost cost, double noise, unsigned seed)
      : cost_(std::move(cost)), noise_(1 - noise, 1 + noise), random_(seed) {}

  std::optional<double> time_ns(const Configuration& candidate, Purpose purpose) override {
    now_s_ += 0.01;
    const std::optional<double> cost = cost_(candidate, purpose);
    return cost ? std::optional(*cost * noise_(random_)) : std::nullopt;
  }

  DeviceModel& device() override { return device_; }
  [[nodiscard]] double now_s() const override { return now_s_; }

  Search search(const Goal& goal, double budget_s) {
    Search search(goal, *this, start_, budget_s);
    while (!search.is_done()) {
      search.step();
    }
    return search;
  }

 private:
  Cost cost_;
  std::uniform_real_distribution<double> noise_;
  std::mt19937 random_;
  GenerationModel device_{hopper};
  GenerationModel start_{turing};
  double now_s_ = 0;
};

/// The least is 1,000: Karatsuba's variant in two slices, with blocks of 96 in its last stage.
std::optional<double> bowl(const Configuration& candidate, Purpose /*purpose*/) {
  const Schedule schedule = Schedule::parse(*candidate.tuned);
  const int misses = (schedule.slices != 2 ? 1 : 0) +
                     (schedule.stages.back().shape.block != 96 ? 1 : 0) +
                     (candidate.implementation->variant.split != "karatsuba" ? 1 : 0);
  return 1000 + 100 * misses;
}

TEST_CASE("from another GPU's rules it finds the best variant and schedule", "[tune]") {
  MadeUpTrials trials(bowl, 0.002, 1);
  const Search search = trials.search(goal_of({}), 100);
  REQUIRE(search.winner());
  CHECK(bowl(search.winner()->candidate, {}) == 1000);
  CHECK(bowl(search.baseline()->candidate, {}) == 1300);
  CHECK_FALSE(search.ran_out_of_time());
}

TEST_CASE("it ends within its budget, with what it has found", "[tune]") {
  for (const double budget_s : {0.1, 0.5, 1.0, 2.0}) {
    MadeUpTrials trials(bowl, 0.002, 1);
    const Search search = trials.search(goal_of({}), budget_s);
    CHECK(trials.now_s() <= budget_s);
    CHECK((budget_s < 1 || (search.ran_out_of_time() && search.winner())));
  }
}

TEST_CASE("noise is not tuned in", "[tune]") {
  const Goal goal =
      goal_of({{"method", "3-phase"}, {"split", "schoolbook"}, {"precision", "int16"}});
  for (unsigned seed = 0; seed < 20; ++seed) {
    MadeUpTrials trials([](const Configuration&, Purpose) { return 1000; }, 0.02, seed);
    CAPTURE(seed);
    CHECK_FALSE(trials.search(goal, 10).winner());
  }
}

TEST_CASE("what wins its trials and fails the full check is not kept", "[tune]") {
  const auto cheat = [](const Configuration& candidate, Purpose purpose) -> std::optional<double> {
    if (Schedule::parse(*candidate.tuned).slices != 2) {
      return 1000;
    }
    return purpose == Purpose::measure ? std::nullopt : std::optional(10);
  };
  CHECK_FALSE(MadeUpTrials(cheat, 0, 0).search(goal_of({}), 100).winner());
}

TEST_CASE("every alternative is a schedule that gives right outputs", "[tune]") {
  const auto backend = Backend::emulator;
#ifndef PQ_HAS_EMULATOR
  SKIP("this build has no emulator");
#endif
  const Flags flags{
      {"scheme", "ml-kem-512"}, {"method", "butterfly"}, {"op", "pke-enc"}, {"batch", "33"}};
  Configuration current = goal_of(flags, backend).variants.front();
  Bench bench(backend, {.generation = &turing, .stopping = {.min_samples = 0}});
  current.tuned = schedule_by_rules(current, bench.device_model());
  size_t tried = 0;
  for (size_t knob = 0; knob < knob_count(current); ++knob) {
    Configuration candidate = current;
    for (const std::string& schedule : alternatives(current, knob, bench.device_model())) {
      CAPTURE(schedule);
      candidate.tuned = schedule;
      const Measurement measurement = bench.run(candidate, Purpose::trial);
      REQUIRE(measurement.reason.value_or("right") == "right");
      REQUIRE(measurement.schedule_text() == schedule);
      ++tried;
    }
  }
  CHECK(tried > 20);
}

TEST_CASE("a built-in tuning is for its own model of GPU, unless it is turned off", "[tune]") {
  Configuration winner = goal_of({}).variants.front();
  GenerationModel gpu(turing);
  winner.tuned = schedule_by_rules(winner, gpu);
  const Json t4{{"name", "Tesla T4"}, {"sm_count", 40}};
  Json file = start_tuned_file(t4);
  file["entries"].push_back(tuned_entry({winner, 1}, 2));
  const std::string text = file.dump();
  const auto tuned = [&](const Json& device, const Settings& settings) {
    std::vector configurations{goal_of({}).variants.front()};
    apply_tuning(configurations, settings, device, std::array{Preset{"t4", text}});
    return configurations.front().tuned;
  };
  CHECK(tuned(t4, {}) == winner.tuned);
  CHECK_FALSE(tuned({{"name", "NVIDIA L4"}, {"sm_count", 58}}, {}));
  CHECK_FALSE(tuned(t4, {.tuned = "none"}));
  CHECK_FALSE(tuned(t4, {.slices = 1}));
}

TEST_CASE("each length of message is tuned, and takes its schedule, by itself", "[tune]") {
  const Request request = make_request(
      std::nullopt,
      {{"scheme", "ml-dsa-44"}, {"op", "verify"}, {"batch", "64"}, {"message-bytes", "0,32,1k"}});
  const std::vector<Goal> goals = find_goals(request, Backend::cuda, std::nullopt);
  REQUIRE(goals.size() == 3);
  std::vector<Configuration> configurations;
  for (const Goal& goal : goals) {
    const Configuration& first = configurations.emplace_back(goal.variants.front());
    CHECK(goal.variants.size() == goals.front().variants.size());
    for (const Configuration& variant : goal.variants) {
      CHECK(variant.implementation->message_bytes == first.implementation->message_bytes);
    }
  }
  Configuration winner = configurations.front();
  GenerationModel gpu(turing);
  winner.tuned = schedule_by_rules(winner, gpu);
  const Json t4{{"name", "Tesla T4"}, {"sm_count", 40}};
  Json file = start_tuned_file(t4);
  file["entries"].push_back(tuned_entry({winner, 1}, 2));
  const std::string text = file.dump();
  apply_tuning(configurations, {}, t4, std::array{Preset{"t4", text}});
  CHECK(configurations[0].tuned == winner.tuned);
  CHECK_FALSE(configurations[1].tuned);
  CHECK_FALSE(configurations[2].tuned);
}

TEST_CASE("a batch of auto makes room for its messages", "[tune]") {
  const Flags flags{{"scheme", "ml-dsa-65"}, {"op", "sign"}, {"message-bytes", "32,1M"}};
  for (const Configuration& one : expand(make_request(std::nullopt, flags), Backend::cuda,
                                         Omitted::defaults, size_t{80} << 30)) {
    CHECK(one.batch == (one.implementation->message_bytes == 32 ? 131072 : 32768));
  }
}

TEST_CASE("a batch of auto fits a GPU of 4 GB, and fills a large one", "[tune]") {
  const Request request = make_request("full", {});
  constexpr size_t small_bytes = size_t{4} << 30;
  for (const Configuration& one : expand(request, Backend::cuda, Omitted::defaults, small_bytes)) {
    const size_t bytes = batch_bytes(*one.implementation, one.batch);
    REQUIRE(bytes <= small_bytes / 4 * 3);
    REQUIRE((one.batch == one.implementation->spec().full_batch || bytes > small_bytes / 3));
  }
  CHECK(expand(request, Backend::cuda, Omitted::defaults, size_t{16} << 30) ==
        expand(request, Backend::cuda, Omitted::defaults));
}

}  // namespace
}  // namespace pqbench
