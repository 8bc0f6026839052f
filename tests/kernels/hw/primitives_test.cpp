// A layout that a kernel and the emulator both get wrong would pass every other test.
#include <fmt/format.h>

#include "base/text.hpp"
#include "schemes/common/reference/symmetric.hpp"
#include "tests/harness/devices.hpp"
#include "tests/kernels/hw/probe.hpp"

namespace pqbench {
namespace {

/// A line for each primitive: its name, and the SHA-256 of its outputs on 1,024 threads.
std::string primitive_digests(Backend backend) {
  constexpr Shape shape{.grid = 8, .block = 128};
  constexpr size_t threads = size_t{shape.grid} * shape.block;
  const auto device = open_device(backend);
  const Bytes input = seeded_bytes(0, "primitives", 0, threads * ProbeArgs::input_words * 4);
  Bytes output(threads * ProbeArgs::output_words * 4);
  const Memory in = device->allocate(input.size(), Place::device);
  const Memory out = device->allocate(output.size(), Place::device);
  device->copy({in.get(), std::as_bytes(ByteView(input)).data(), input.size()});

  const Spec spec{.scheme = "probe",
                  .op = "probe",
                  .inputs = {{"input", input.size() / threads}},
                  .outputs = {{"output", output.size() / threads}}};
  std::string lines;
  for (unsigned primitive = 0; primitive < primitive_names.size(); ++primitive) {
    const Plan plan(
        spec,
        [&](const Batch& batch) {
          const ProbeArgs args{primitive, batch["input"], batch["output"]};
          return std::vector{backend == Backend::cuda ? gpu::probe_stage(args)
                                                      : emulated::probe_stage(args)};
        },
        threads);
    const Schedule schedule{.stages = {{.stage = "probe", .shape = shape}}};
    device->executor().prepare(plan, schedule);
    device->executor().enqueue(plan, schedule, std::array{Binding{in.get()}, Binding{out.get()}},
                               nullptr, device->stream());
    device->copy({std::as_writable_bytes(ByteSpan(output)).data(), out.get(), output.size()});
    lines += fmt::format("{} {}\n", primitive_names[primitive], to_hex(sha2_256({output})));
  }
  return lines;
}

TEST_CASE("every primitive gives what it gave on an H100", "[primitives]") {
  const std::string recorded = TextFile::read("tests/data/primitives-h100.txt").text;
  for (const Backend backend : test::kernel_backends()) {
    if (backend == Backend::emulator || describe_gpus().front().architecture >= 80U) {
      INFO(backend_name(backend));
      CHECK(primitive_digests(backend) == recorded);
    }
  }
}

// pqbench-tests '[record]' -o /dev/null > tests/data/primitives-h100.txt
TEST_CASE("a GPU's primitives can be recorded", "[.record]") {
  REQUIRE_FALSE(describe_gpus().empty());
  fmt::print("{}", primitive_digests(Backend::cuda));
}

}  // namespace
}  // namespace pqbench
