#include "harness/results/rounds.hpp"

#include <algorithm>
#include <cmath>

#include "harness/measure/bench.hpp"

namespace pqbench {
namespace {

constexpr size_t least_trusted_samples = 10;

/// A peak is itself a measurement, so an honest rate can pass its limit by a little.
constexpr double most_share_of_limit = 1.25;

}  // namespace

double whole_ns(double ns) { return std::max(1.0, std::round(ns)); }

void add_empty_times(Json& row, const Settings& settings) {
  for (const char* field : {"samples", "rounds", "median_ns", "min_ns", "q1_ns", "q3_ns", "p99_ns",
                            "ci_low_ns", "ci_high_ns", "host_ns", "noise", "ops_per_s"}) {
    row[field] = nullptr;
  }
  if (settings.keeps_samples) {
    row["samples_ns"] = nullptr;
  }
  row["doubts"] = Json::array();
}

Json make_round(const Configuration& configuration, const Settings& settings,
                const Measurement& measurement) {
  const Samples& samples = measurement.samples;
  return {{"row", make_row(configuration, settings, measurement)},
          {"samples_ns", samples.in_order_taken()},
          {"has_settled",
           samples.count() == 0 || samples.spread_percent() <= settings.stopping.max_noise_percent},
          {"has_few_inputs", has_few_inputs(configuration, settings)},
          {"limit", measurement.limit ? Json(measurement.limit->ops_per_s) : Json()}};
}

void Rounds::add(const Json& round) {
  const Json& row = round["row"];
  if (row_.is_null() || row["status"] != status_name(Status::ok)) {
    const Json kat = row_.is_null() ? row["kat"] : row_["kat"];  // Only the first replays them.
    *this = {};
    row_ = row;
    row_["kat"] = kat;
    limit_ = round["limit"];
    has_few_inputs_ = round["has_few_inputs"];
  }
  if (row["throttled"] == true) {
    row_["throttled"] = true;
    row_["sm_clock_mhz"] = row["sm_clock_mhz"];
  }
  if (row["held"] == false) {
    row_["held"] = false;
  }
  Samples own;
  for (const double ns : round["samples_ns"]) {
    own.add(whole_ns(ns));
    samples_.add(whole_ns(ns));
  }
  if (own.count() > 0) {
    medians_ns_.push_back(own.median_ns());
  }
  has_settled_ &= round["has_settled"].get<bool>();
}

bool Rounds::wants_more() const { return row_.is_null() || samples_.count() > 0; }

bool Rounds::is_spoiled() const {
  return !row_.is_null() && row_["status"] != status_name(Status::ok);
}

Json Rounds::row(const Settings& settings) const {
  Json row = row_;
  if (samples_.count() == 0) {
    return row;
  }
  row["samples"] = samples_.count();
  row["rounds"] = medians_ns_.size();
  for (const auto& [field, fraction] : {std::pair{"min_ns", 0.0},
                                        {"q1_ns", 0.25},
                                        {"median_ns", 0.5},
                                        {"q3_ns", 0.75},
                                        {"p99_ns", 0.99}}) {
    row[field] = whole_ns(samples_.quantile_ns(fraction));
  }
  if (const std::optional<Interval> interval = interval_over_rounds(samples_, medians_ns_)) {
    row["ci_low_ns"] = whole_ns(interval->low_ns);
    row["ci_high_ns"] = whole_ns(interval->high_ns);
  }
  if (const std::optional<double> noise = samples_.noise_percent()) {
    row["noise"] = std::round(*noise * 1000) / 1000;
  }
  row["ops_per_s"] = row["batch"].get<double>() * 1e9 / row["median_ns"].get<double>();
  if (settings.keeps_samples) {
    row["samples_ns"] = samples_.in_order_taken();
  }
  if (row["stages"].size() == 1) {
    row["stages"][0]["median_ns"] = row["median_ns"];
  }
  row["doubts"] = doubts(row, settings);
  return row;
}

Json Rounds::doubts(const Json& row, const Settings& settings) const {
  Json doubts = Json::array();
  const auto add_if = [&](bool holds, const char* doubt) {
    if (holds) {
      doubts.push_back(doubt);
    }
  };
  add_if(samples_.count() < least_trusted_samples, "few-samples");
  add_if(has_few_inputs_, "few-inputs");
  add_if(row["throttled"] == true, "throttled");
  add_if(!has_settled_ && samples_.spread_percent() > settings.stopping.max_noise_percent,
         "unsettled");
  add_if(!limit_.is_null() && row["ops_per_s"] > most_share_of_limit * limit_.get<double>(),
         "past-limit");
  return doubts;
}

}  // namespace pqbench
