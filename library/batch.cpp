// The C interface: it checks what C cannot, takes the lock, and turns exceptions into results.
#include "include/pqbench/batch.h"

#include <cstdio>
#include <mutex>

#include "base/names.hpp"
#include "library/current_gpu.hpp"
#include "library/host_form.hpp"
#include "runtime/cuda/handles.hpp"

using namespace pqbench;
using namespace pqbench::library;

// NOLINTNEXTLINE(readability-identifier-naming): it is C's.
struct pqbench_plan {
  pqbench_plan(const Wanted& wanted, std::optional<unsigned> index)
      : gpu(index),
        device(gpu ? open_gpu(*gpu) : open_emulator()),
        operation(wanted, *device),
        schedule(operation.choice().schedule.text()) {
    if (wanted.has_copies) {
      host_form.emplace(operation, *device);
    }
  }

  const std::optional<unsigned> gpu;  ///< Empty for the emulator.
  const std::unique_ptr<Device> device;
  Operation operation;
  std::optional<HostForm> host_form;
  const std::string schedule;
  std::mutex mutex;  ///< The executor's events and streams serve one call at a time.
};

namespace {

constexpr size_t largest_batch = INT32_MAX;  // Kernels count items in 32 bits.

/// Of a fixed size, so that it can report a lack of memory.
thread_local std::array<char, 1024> last_error{};

template <class Work>
pqbench_result guarded(Work work) noexcept {
  const auto fail = [](pqbench_result result, const char* message) {
    std::snprintf(last_error.data(), last_error.size(), "%s", message);
    return result;
  };
  try {
    work();
    return PQBENCH_SUCCESS;
  } catch (const UsageError& error) {
    return fail(PQBENCH_ERROR_ARGUMENT, error.what());
  } catch (const Unsupported& error) {
    return fail(PQBENCH_ERROR_UNSUPPORTED, error.what());
  } catch (const std::bad_alloc&) {
    return fail(PQBENCH_ERROR_MEMORY, "the batch does not fit in the GPU's or the host's memory");
  } catch (const DeviceError& error) {
    return fail(PQBENCH_ERROR_DEVICE, error.what());
  } catch (const std::exception& error) {
    return fail(PQBENCH_ERROR_INTERNAL, error.what());
  }
}

void require(bool holds, const char* cause) {
  if (!holds) {
    throw UsageError(cause);
  }
}

Wanted wanted_by(const pqbench_request& request) {
  require(request.struct_bytes == sizeof request,
          "the request's struct_bytes is not this version's sizeof(struct pqbench_request)");
  require(request.scheme != nullptr && request.op != nullptr,
          "the request needs a scheme and an op");
  require((request.flags & ~unsigned{PQBENCH_PLAN_ONE_KEY | PQBENCH_PLAN_HOST}) == 0,
          "the request has a flag that this version does not know");
  require(request.batch <= largest_batch, "a batch has at most 2147483647 items");
  return {find_spec(request.scheme, request.op, (request.flags & PQBENCH_PLAN_ONE_KEY) != 0),
          request.batch, request.method, (request.flags & PQBENCH_PLAN_HOST) != 0};
}

std::optional<unsigned> gpu_of(const pqbench_request& request) {
  const std::string_view backend = request.backend != nullptr ? request.backend : "cuda";
  if (backend == "emulator") {
    require(request.device == 0, "the emulator has only device 0");
    return std::nullopt;
  }
  if (backend != "cuda") {
    throw UsageError(unknown_name_message("backend", backend, {"cuda", "emulator"}));
  }
  require_gpu(request.device);
  return request.device;
}

template <class Work>
pqbench_result with_plan(pqbench_plan* plan, const pqbench_argument* arguments, size_t count,
                         Work work) noexcept {
  return guarded([&] {
    require(plan != nullptr, "the plan is null");
    require(arguments != nullptr || count == 0, "the arguments are null");
    const std::scoped_lock lock(plan->mutex);
    const CurrentGpu current(plan->gpu);
    cuda::check(current.status());
    work(std::span(arguments, count));
  });
}

}  // namespace

const char* pqbench_last_error() { return last_error.data(); }

const char* pqbench_scheme(size_t index) {
  const char* name = nullptr;
  guarded([&] { name = index < scheme_names().size() ? scheme_names()[index] : nullptr; });
  return name;
}

size_t pqbench_item_bytes(const char* scheme, const char* op, const char* buffer) {
  size_t bytes = 0;
  guarded([&] {
    require(scheme != nullptr && op != nullptr && buffer != nullptr, "a name is null");
    for (const Parameter& parameter : parameters_of(find_spec(scheme, op, false))) {
      if (parameter.buffer.name == buffer && !parameter.buffer.is_variable) {
        bytes = parameter.buffer.bytes;
      }
    }
  });
  return bytes;
}

pqbench_result pqbench_plan_create(const pqbench_request* request, pqbench_plan** plan) {
  return guarded([&] {
    require(plan != nullptr, "the place for the plan is null");
    *plan = nullptr;
    require(request != nullptr, "the request is null");
    const Wanted wanted = wanted_by(*request);
    const std::optional<unsigned> gpu = gpu_of(*request);
    const CurrentGpu current(gpu);
    cuda::check(current.status());
    *plan = new pqbench_plan(wanted, gpu);
  });
}

void pqbench_plan_destroy(pqbench_plan* plan) {
  if (plan != nullptr) {
    const CurrentGpu current(plan->gpu);
    delete plan;
  }
}

size_t pqbench_plan_workspace_bytes(const pqbench_plan* plan) {
  return plan != nullptr && !plan->host_form ? plan->operation.workspace_bytes() : 0;
}

const char* pqbench_plan_method(const pqbench_plan* plan) {
  return plan != nullptr ? plan->operation.choice().method.c_str() : "";
}

const char* pqbench_plan_schedule(const pqbench_plan* plan) {
  return plan != nullptr ? plan->schedule.c_str() : "";
}

pqbench_result pqbench_enqueue(pqbench_plan* plan, const pqbench_argument* arguments, size_t count,
                               void* workspace, size_t workspace_bytes, void* stream) {
  return with_plan(plan, arguments, count, [&](std::span<const pqbench_argument> given) {
    require(!plan->host_form, "a plan with PQBENCH_PLAN_HOST is for pqbench_run");
    plan->operation.enqueue(given, workspace, workspace_bytes, stream);
  });
}

pqbench_result pqbench_run(pqbench_plan* plan, const pqbench_argument* arguments, size_t count) {
  return with_plan(plan, arguments, count, [&](std::span<const pqbench_argument> given) {
    require(plan->host_form.has_value(), "pqbench_run needs a plan with PQBENCH_PLAN_HOST");
    plan->host_form->run(given);
  });
}
