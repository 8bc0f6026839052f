// pqbench._native: the C interface, device memory and DLPack's capsules, for the package's Python.
// It takes plain addresses, so it is private. pqbench/_native.pyi describes it.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "include/pqbench/batch.h"
#include "library/python/memory.hpp"

namespace nb = nanobind;

namespace pqbench::python {
namespace {

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
/// A name, an address and a length in bytes.
using Argument = std::tuple<const char*, uintptr_t, size_t>;

void* pointer(uintptr_t address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

void check(pqbench_result result) {
  if (result == PQBENCH_ERROR_MEMORY) {
    throw OutOfMemory();
  }
  if (result != PQBENCH_SUCCESS) {
    throw nb::builtin_exception(result == PQBENCH_ERROR_ARGUMENT
                                    ? nb::exception_type::value_error
                                    : nb::exception_type::runtime_error,
                                pqbench_last_error());
  }
}

template <class Call>
void call_with(const std::vector<Argument>& arguments, Call call) {
  std::vector<pqbench_argument> given(arguments.size());
  std::ranges::transform(arguments, given.begin(), [](const Argument& argument) {
    const auto [name, address, bytes] = argument;
    return pqbench_argument{name, pointer(address), bytes};
  });
  check(call(given.data(), given.size()));
}

/// Destroying a T may wait for the GPU, whose other users' callbacks may need the GIL.
template <class T>
struct Released {
  template <class... Arguments>
  explicit Released(const Arguments&... arguments) : value(std::in_place, arguments...) {}
  Released(const Released&) = delete;
  Released& operator=(const Released&) = delete;

  ~Released() {
    const nb::gil_scoped_release released;
    value.reset();
  }

  /// So that it stands for its value as another's argument.
  operator const T&() const { return *value; }

  std::optional<T> value;
};

struct Plan {
  Plan(const char* scheme, const char* op, size_t batch, std::optional<const char*> method,
       const char* backend, unsigned device, bool has_one_key, bool is_on_host) {
    const pqbench_request request{.struct_bytes = sizeof(pqbench_request),
                                  .scheme = scheme,
                                  .op = op,
                                  .batch = batch,
                                  .method = method.value_or(nullptr),
                                  .backend = backend,
                                  .device = device,
                                  .flags = (has_one_key ? unsigned{PQBENCH_PLAN_ONE_KEY} : 0) |
                                           (is_on_host ? unsigned{PQBENCH_PLAN_HOST} : 0)};
    pqbench_plan* made = nullptr;
    check(pqbench_plan_create(&request, &made));
    handle.reset(made);
  }

  std::unique_ptr<pqbench_plan, void (*)(pqbench_plan*)> handle{nullptr, pqbench_plan_destroy};
};

void bind_plan(nb::module_& module) {
  nb::class_<Plan>(module, "Plan")
      .def(nb::init<const char*, const char*, size_t, std::optional<const char*>, const char*,
                    unsigned, bool, bool>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg(), WithoutGil())
      .def("workspace_bytes",
           [](const Plan& plan) { return pqbench_plan_workspace_bytes(plan.handle.get()); })
      .def(
          "enqueue",
          [](const Plan& plan, const std::vector<Argument>& arguments, uintptr_t workspace,
             size_t bytes) {
            call_with(arguments, [&](const pqbench_argument* given, size_t count) {
              return pqbench_enqueue(plan.handle.get(), given, count, pointer(workspace), bytes,
                                     cudaStreamLegacy);
            });
          },
          WithoutGil())
      .def(
          "run",
          [](const Plan& plan, const std::vector<Argument>& arguments) {
            call_with(arguments, [&](const pqbench_argument* given, size_t count) {
              return pqbench_run(plan.handle.get(), given, count);
            });
          },
          WithoutGil());
}

/// An array without a framework becomes a capsule, which keeps its owner alive.
nb::ndarray<> capsule_of(Released<Block>& owner, size_t offset, const std::vector<size_t>& shape,
                         bool is_bool) {
  const Block& block = *owner.value;
  return {block.data() + offset,
          shape.size(),
          shape.data(),
          nb::find(owner),
          nullptr,
          is_bool ? nb::dtype<bool>() : nb::dtype<uint8_t>(),
          block.gpu ? nb::device::cuda::value : nb::device::cpu::value,
          static_cast<int>(block.gpu.value_or(0))};
}

void bind_memory(nb::module_& module) {
  using HeldPool = Released<Pool>;
  using HeldBlock = Released<Block>;
  nb::class_<HeldPool>(module, "Pool").def(nb::init<GpuIndex>(), nb::arg().none());
  nb::class_<HeldBlock>(module, "Block")
      .def(nb::init<const HeldPool&, size_t>(), WithoutGil())
      .def("address",
           [](HeldBlock& held) { return reinterpret_cast<uintptr_t>(held.value->data()); })
      .def(
          "copy_from",
          [](HeldBlock& held, uintptr_t from, size_t bytes) {
            held.value->copy_from(pointer(from), bytes);
          },
          WithoutGil())
      .def(
          "download",
          [](HeldBlock& held, uintptr_t to, size_t offset, size_t bytes) {
            held.value->download(pointer(to), offset, bytes);
          },
          WithoutGil())
      .def("lend_to", [](HeldBlock& held, intptr_t stream) { held.value->lend_to(stream); })
      .def("capsule", capsule_of);
  nb::class_<Released<Mark>>(module, "Mark")
      .def(nb::init<const HeldPool&>())
      .def("is_passed", [](const Released<Mark>& mark) { return mark.value->is_passed(); });
}

/// Another library's array, which is valid for as long as this is.
struct Borrowed {
  nb::ndarray<nb::ro> array;
};

void bind_borrowed(nb::module_& module) {
  nb::class_<Borrowed>(module, "Borrowed")
      .def(nb::init<nb::ndarray<nb::ro>>())
      .def("address",
           [](const Borrowed& self) { return reinterpret_cast<uintptr_t>(self.array.data()); })
      .def("is_uint8",
           [](const Borrowed& self) { return self.array.dtype() == nb::dtype<uint8_t>(); })
      .def("axes", [](const Borrowed& self) {
        std::vector<std::tuple<size_t, int64_t>> axes(self.array.ndim());
        for (size_t i = 0; i < axes.size(); ++i) {
          axes[i] = {self.array.shape(i), self.array.stride(i)};
        }
        return axes;
      });
}

}  // namespace
}  // namespace pqbench::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares it.
NB_MODULE(_native, module) {
  using namespace pqbench::python;
  // Another library may rightly hold an array until the process ends.
  nb::set_leak_warnings(false);
  module.def("scheme", pqbench_scheme);
  module.def("item_bytes", pqbench_item_bytes);
  bind_plan(module);
  bind_memory(module);
  bind_borrowed(module);
}
