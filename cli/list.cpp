#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/table.hpp"
#include "harness/row.hpp"
#include "kernels/hw/errors.hpp"

namespace pqbench::cli {

Exit list(const Arguments& arguments) {
  const Request request = make_request(std::nullopt, arguments.flags);
  // The emulator's implementations repeat the GPU's.
  const std::vector<Backend> backends = request.settings.backend
                                            ? std::vector{*request.settings.backend}
                                            : std::vector{Backend::cuda, Backend::cpu};
  std::vector<Json> rows;
  for (const Backend backend : backends) {
    const Selection& selection = request.selections.front();
    for (const Implementation* implementation : select(selection, backend, Omitted::everything)) {
      rows.push_back(implementation_fields(*implementation));
    }
  }
  if (rows.empty()) {
    throw UsageError("no implementation has this combination of axes");
  }
  fmt::print("{}", arguments.json ? Json(rows).dump(2) + "\n" : format_table(rows));
  return Exit::ok;
}

}  // namespace pqbench::cli
