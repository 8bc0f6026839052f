#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "harness/results/machine.hpp"

namespace pqbench::cli {
namespace {

void print_section(const std::string& title, const Json& fields) {
  print(fmt::format("{}\n", title));
  for (const auto& [key, value] : fields.items()) {
    if (!value.is_null()) {
      print(fmt::format("  {:<20}{}\n", key,
                        value.is_string() ? value.get<std::string>() : value.dump()));
    }
  }
}

}  // namespace

Exit info(const Arguments& arguments) {
  Json gpus = Json::array();
  Exit code = Exit::ok;
  try {
    gpus = gpu_list();
  } catch (const DeviceError& error) {
    // The build's facts are most wanted when the driver does not fit it.
    notice(error.what());
    code = Exit::device;
  }
  Json processor = processor_fields();
  processor["threads"] = cpu_threads();

  if (arguments.json) {
    const Json document{{"devices", gpus}, {"processor", processor}, {"build", build_fields()}};
    print(document.dump(2) + "\n");
    return code;
  }
  for (size_t index = 0; index < gpus.size(); ++index) {
    print_section(fmt::format("GPU {}", index), gpus[index]);
  }
  if (gpus.empty() && code == Exit::ok) {
    print("No NVIDIA GPU or driver: the default back end is cpu\n");
  }
  print_section("Processor", processor);
  print_section("Build", build_fields());
  return code;
}

}  // namespace pqbench::cli
