#include <chrono>

#include "harness/measure/timer/timer.hpp"

namespace pqbench {
namespace {

using Clock = std::chrono::steady_clock;

double nanoseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

struct StepClock final : Tracer {
  explicit StepClock(size_t steps) : Tracer(/*serial=*/true), times_ns(steps) {}

  void begin(const char* /*name*/) override { start = Clock::now(); }
  void end(size_t step) override { times_ns.at(step) += nanoseconds_since(start); }

  Clock::time_point start;
  std::vector<double> times_ns;
};

class HostTimer final : public Timer {
 public:
  explicit HostTimer(Device& host) : host_(host) {}

  void load(const Job& job) override {
    host_.executor().prepare(job.plan, job.schedule);
    job_ = &job;
  }

  double call_ns(bool /*cold*/) override {
    const auto start = Clock::now();
    job_->enqueue(host_.executor(), host_.stream());
    return nanoseconds_since(start);
  }

  double time_ns(bool cold, const Preparation& prepare) override {
    prepare();
    return call_ns(cold);
  }

  std::vector<double> step_times_ns(bool /*cold*/, const Preparation& prepare) override {
    StepClock clock(job_->step_count());
    prepare();
    job_->enqueue(host_.executor(), host_.stream(), &clock);
    return clock.times_ns;
  }

  [[nodiscard]] bool is_held() const override { return false; }
  void stop_holding() override {}
  void profile(bool cold) override { call_ns(cold); }

  double time_copies_ns(std::span<const Copy> copies) override {
    const auto start = Clock::now();
    for (const Copy& copy : copies) {
      host_.copy(copy);
    }
    return nanoseconds_since(start);
  }

 private:
  Device& host_;
  const Job* job_ = nullptr;
};

}  // namespace

std::unique_ptr<Timer> make_host_timer(Device& host) { return std::make_unique<HostTimer>(host); }

}  // namespace pqbench
