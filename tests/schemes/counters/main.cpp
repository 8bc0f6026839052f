// ncu --profile-from-start off pqbench-counters SCHEMES: runs each method's KEM kernels on cases
// that differ in their secrets alone. For each launch that the profiler sees, it prints the kernel
// and the case.
#include <cuda_profiler_api.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/check/checker.hpp"
#include "harness/select/axes.hpp"
#include "harness/select/configurations.hpp"
#include "runtime/cuda/handles.hpp"

namespace pqbench {
namespace {

constexpr size_t batch = 5;

using Cases = std::map<std::string, std::vector<Record>>;

/// Another key's secrets, around the public key that this one holds, if it holds one.
Bytes with_other_secrets(const Record& keys, Bytes other_sk) {
  const Bytes& sk = keys.at(field::sk);
  const auto pk = std::ranges::search(sk, keys.at(field::pk));
  std::ranges::copy(pk, other_sk.begin() + (pk.begin() - sk.begin()));
  return other_sk;
}

Cases make_cases(const Workload& workload) {
  const Workload& keygen = find_workload(workload.spec.scheme, "keygen");
  const Workload& encaps = find_workload(workload.spec.scheme, "encaps");
  Cases cases;
  for (size_t index = 0; index < batch; ++index) {
    const Record coins = keygen.oracle.make_input(0, index);
    const Record other_coins = keygen.oracle.make_input(1, index);
    if (&workload == &keygen) {
      cases["one secret"].push_back(coins);
      cases["another secret"].push_back(other_coins);
      continue;
    }
    const Record keys = expected_outputs(keygen, coins);
    const auto message = [&](uint64_t seed) {
      Record inputs = encaps.oracle.make_input(seed, index);
      inputs[field::pk] = keys.at(field::pk);
      return inputs;
    };
    if (&workload == &encaps) {
      cases["one secret"].push_back(message(0));
      cases["another secret"].push_back(message(1));
      continue;
    }
    Bytes ct = expected_outputs(encaps, message(0)).at(field::ct);
    const Bytes other_sk = expected_outputs(keygen, other_coins).at(field::sk);
    cases["accepted"].push_back({{field::sk, keys.at(field::sk)}, {field::ct, ct}});
    cases["another secret"].push_back(
        {{field::sk, with_other_secrets(keys, other_sk)}, {field::ct, ct}});
    ct.at(index) ^= 1;
    cases["rejected"].push_back({{field::sk, keys.at(field::sk)}, {field::ct, ct}});
  }
  return cases;
}

/// Shows the profiler the stages that have a label.
struct ChosenStages final : Tracer {
  ChosenStages(const std::vector<std::string>& all_labels, const std::string& name)
      : Tracer(/*serial=*/true), labels(all_labels), case_name(name) {}

  void begin(const char* /*name*/) override {
    if (!labels.at(stage).empty()) {
      cuda::check(cudaProfilerStart());
    }
  }

  void end(size_t /*step*/) override {
    if (const std::string& label = labels.at(stage++); !label.empty()) {
      cuda::check(cudaProfilerStop());
      fmt::print("launch\t{}\t{}\n", label, case_name);
    }
  }

  const std::vector<std::string>& labels;
  const std::string& case_name;
  size_t stage = 0;
};

class Counting {
 public:
  void run(const Implementation& implementation, Path path) {
    if (implementation.workload != workload_) {
      workload_ = implementation.workload;
      std::erase_if(seen_, [](const auto& seen) { return std::get<0>(seen) == "decaps"; });
      data_.clear();
      for (const auto& [name, records] : make_cases(*workload_)) {
        data_[name] = make_dataset(*workload_, records);
      }
    }
    std::vector<std::string> labels;
    for (const auto& [name, data] : data_) {
      Checker checker(*gpu_, implementation, data, batch, batch);
      const Job job =
          checker.job(choose_schedule(checker.plan(), gpu_->executor(), {.path = path}));
      if (labels.empty()) {
        labels = label_new_stages(implementation, job);
      }
      ChosenStages tracer(labels, name);
      gpu_->executor().prepare(job.plan, job.schedule);
      checker.poison();
      job.enqueue(gpu_->executor(), gpu_->stream(), &tracer);
      if (const std::optional<std::string> fault = checker.find_fault()) {
        throw std::runtime_error(describe(implementation) + ": " + *fault);
      }
    }
  }

 private:
  /// The methods share most of their stages, and profiling is slow, so each is counted once: in
  /// decapsulation once for each scheme, and otherwise for the first that has it.
  std::vector<std::string> label_new_stages(const Implementation& implementation, const Job& job) {
    std::vector<std::string> labels;
    for (size_t i = 0; i < job.schedule.stages.size(); ++i) {
      const StageSchedule& stage = job.schedule.stages[i];
      const void* entry = job.plan.stages()[i].find(stage.mapping)->kernel.gpu_entry;
      labels.push_back(seen_.emplace(implementation.spec().op, stage.stage, entry).second
                           ? fmt::format("{}: {} ({})", describe(implementation), stage.stage,
                                         mapping_name(stage.mapping))
                           : "");
    }
    return labels;
  }

  std::unique_ptr<Device> gpu_ = open_gpu(0);
  const Workload* workload_ = nullptr;
  std::map<std::string, Dataset> data_;
  std::set<std::tuple<std::string, std::string, const void*>> seen_;
};

}  // namespace
}  // namespace pqbench

int main(int argc, char** argv) try {
  using namespace pqbench;
  if (argc != 2) {
    throw std::invalid_argument("usage: ncu --profile-from-start off pqbench-counters SCHEMES");
  }
  const Flags flags{{"scheme", argv[1]},
                    {"op", "keygen,encaps,decaps"},
                    {"keys", "distinct"},
                    {"scope", "device"}};
  Counting counting;
  for (const Configuration& configuration :
       expand(make_request(std::nullopt, flags), Backend::cuda, Omitted::defaults)) {
    for (const Path path : all_paths) {
      counting.run(*configuration.implementation, path);
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::ignore = std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
