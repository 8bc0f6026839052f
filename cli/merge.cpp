#include "harness/results/merge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/host.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "harness/measure/sweep.hpp"
#include "harness/results/result_file.hpp"

namespace pqbench::cli {
namespace {

/// Before any is read: past a container's or a job's limit, the process is killed without a word.
void check_sizes(const std::vector<std::string>& paths) {
  constexpr size_t memory_per_byte = 5;  // The least that the text, its values and the output take.
  size_t total = 0;
  for (const std::string& path : paths) {
    total += checked_document_size(path);
  }
  if (const size_t usable = usable_memory(); memory_per_byte * total > usable) {
    throw UsageError(
        fmt::format("merging these files takes over {} MiB of memory, and there are {}",
                    memory_per_byte * total >> 20, usable >> 20));
  }
}

}  // namespace

Exit merge(const Arguments& arguments) {
  check_sizes(arguments.files);
  std::vector<Part> parts;
  parts.reserve(arguments.files.size());
  for (const std::string& path : arguments.files) {
    parts.push_back({path, read_document(path)});
  }
  const Merged merged = merge_parts(std::move(parts), arguments.argv);
  std::ranges::for_each(merged.conflicts, notice);
  std::ranges::for_each(merged.flaws, notice);
  if (!merged.conflicts.empty()) {
    throw UsageError("nothing was written: one file cannot describe these runs");
  }
  if (!merged.flaws.empty() && !arguments.lenient) {
    throw UsageError("nothing was written; --lenient joins what there is");
  }

  const std::string& path = *arguments.output;
  if (path == "-") {
    print(document_text(merged.document));
  } else {
    write_whole_file(path, arguments.force ? IfExists::overwrite : IfExists::refuse,
                     document_text(merged.document));
  }
  const Tally tally(merged.document["results"]);
  notice(fmt::format("{} from {} files{}", tally.summary(), arguments.files.size(),
                     path == "-" ? "" : "; wrote " + path));
  return tally.exit_code(/*completed=*/true);
}

}  // namespace pqbench::cli
