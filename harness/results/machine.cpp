#include "harness/results/machine.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "harness/check/device.hpp"
#include "harness/measure/sensors.hpp"
#include "harness/plugins/plugins.hpp"
#include "harness/results/build_info.hpp"
#include "harness/results/row.hpp"
#include "harness/worker/exit.hpp"
#include "harness/worker/worker.hpp"
#include "runtime/cuda/advice.hpp"

namespace pqbench {
namespace {

/// A driver may take long to start on a large machine.
constexpr double probe_limit_s = 120;

Json device_fields(const DeviceFacts& facts) {
  const auto& architecture = facts.architecture;
  return {
      {"name", facts.name},
      {"compute_capability",
       architecture ? Json(fmt::format("{}.{}", *architecture / 10, *architecture % 10)) : Json()},
      {"sm_count", or_null(facts.sm_count)},
      {"sm_clock_mhz", or_null(facts.sm_clock_mhz)},
      {"memory_clock_mhz", or_null(facts.memory_clock_mhz)},
      {"memory_bytes", facts.memory_bytes},
      {"l2_bytes", or_null(facts.l2_bytes)},
      {"driver", facts.driver_version ? Json(cuda_version_text(*facts.driver_version)) : Json()},
      {"driver_release", facts.pci_address ? or_null(Sensors(facts).driver_release()) : Json()},
      {"uuid", or_null(facts.uuid)},
      {"pci_address", or_null(facts.pci_address)},
      {"ceilings", nullptr}};
}

/// Lists the GPUs, and opens one of them if it is there. Its sensors follow the list.
Json survey_gpus(std::optional<unsigned> to_open, Survey survey) {
  const std::vector<DeviceFacts> gpus = describe_gpus();
  Json found{{"gpus", Json::array()}};
  std::ranges::transform(gpus, std::back_inserter(found["gpus"]), device_fields);
  const auto gpu = to_open && *to_open < gpus.size() ? open_gpu(*to_open) : nullptr;
  found["runs_ptx"] = gpu && gpus[*to_open].runs_ptx;
  if (gpu && survey == Survey::full) {
    const Peaks peaks = measure_peaks(*gpu);
    for (const PeakField& field : peak_fields) {
      found["gpus"][*to_open]["ceilings"][field.key] = or_null(peaks.*field.rate);
    }
    const Sensors sensors(gpus[*to_open]);
    found["lacks_clock"] = !sensors.sm_clock_mhz();
    found["lacks_energy"] = !sensors.energy_joules();
  }
  return found;
}

Json probe_gpus(std::optional<unsigned> to_open, Survey survey) {
  Json gpus;
  const bool finished =
      run_in_worker({.count = 1,
                     .run = [&](size_t /*index*/) { return survey_gpus(to_open, survey); },
                     .on_result = [&](size_t /*index*/, const Json& list) { gpus = list; },
                     .on_failure = [](size_t /*index*/,
                                      const std::string& reason) { throw DeviceError(reason); }},
                    probe_limit_s);
  if (!finished) {
    throw Interrupted();
  }
  return gpus;
}

}  // namespace

Machine find_machine(const Settings& settings, Survey survey) {
  const Backend wanted = settings.backend.value_or(Backend::cuda);
  if (wanted != Backend::cuda) {
    open_host_device(wanted);
    return {wanted, processor_fields()};
  }
  const Json found = probe_gpus(settings.device, survey);
  const Json& gpus = found["gpus"];
  if (gpus.empty() && settings.backend) {
    throw DeviceError(
        "there is no NVIDIA GPU or driver here: --backend emulator checks the kernels without "
        "one, "
        "and --backend cpu times the reference");
  }
  if (gpus.empty() && settings.device == 0) {
    return {Backend::cpu, processor_fields(), true};
  }
  if (settings.device >= gpus.size()) {
    throw UsageError(fmt::format("there is no GPU {}: this machine has {}, counted from 0",
                                 settings.device, gpus.size()));
  }
  return {Backend::cuda,
          gpus[settings.device],
          false,
          found.value("lacks_clock", false),
          found.value("lacks_energy", false),
          found["runs_ptx"]};
}

std::optional<size_t> gpu_memory_of(const Json& device) {
  const Json bytes = device.value("memory_bytes", Json());
  return !device.value("sm_count", Json()).is_null() && bytes.is_number_unsigned()
             ? std::optional<size_t>(bytes)
             : std::nullopt;
}

Peaks peaks_of(const Json& device) {
  Peaks peaks;
  const Json rates = device.value("ceilings", Json());
  for (const PeakField& field : peak_fields) {
    if (rates.contains(field.key) && rates[field.key].is_number()) {
      peaks.*field.rate = rates[field.key].get<double>();
    }
  }
  return peaks;
}

Json gpu_list() { return probe_gpus(std::nullopt, Survey::brief)["gpus"]; }

Json processor_fields() { return device_fields(describe_processor()); }

Json build_fields() {
  Json plugins = Json::array();
  for (const LoadedPlugin& plugin : loaded_plugins()) {
    plugins.push_back(
        {{"name", plugin.name}, {"version", plugin.version}, {"sha256", plugin.sha256}});
  }
  const bool in_git = !build_info.commit.empty();
  return {{"version", build_info.version},
          {"commit", in_git ? Json(build_info.commit) : Json()},
          {"dirty", in_git ? Json(build_info.dirty) : Json()},
          {"source_digest", build_info.source_digest},
          {"compiler", build_info.compiler},
          {"cuda_compiler", build_info.cuda_compiler},
          {"architectures", build_info.architectures},
          {"emulator", build_info.has_emulator},
          {"plugins", plugins}};
}

}  // namespace pqbench
