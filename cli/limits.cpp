#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/table.hpp"
#include "harness/measure/limits/peaks.hpp"

namespace pqbench::cli {

Exit limits(const Arguments& arguments) {
  Settings settings = make_request(std::nullopt, arguments.flags).settings;
  settings.backend = Backend::cuda;
  const Json gpu = find_machine(settings, Survey::full).device;
  if (arguments.json) {
    print(gpu.dump(2) + "\n");
    return Exit::ok;
  }
  std::vector<Json> table;
  for (const PeakField& field : peak_fields) {
    const Json& rate = gpu["ceilings"][field.key];
    table.push_back({{gpu["name"].get<std::string>(), field.title},
                     {"peak", rate.is_null() ? Json() : Json(format_rate(rate))},
                     {"unit", field.unit}});
  }
  print(format_table(table));
  return Exit::ok;
}

}  // namespace pqbench::cli
