set(here ${CMAKE_CURRENT_SOURCE_DIR})

# The kernel that the manual prints, as it prints it.
set(manual ${PROJECT_SOURCE_DIR}/docs/adding-a-kernel.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} text)
string(REGEX MATCH "```cpp\n([^`]*)```" text "${text}")
set(printed_kernel ${PROJECT_BINARY_DIR}/generated/printed_kernel.cu)
file(CONFIGURE OUTPUT ${printed_kernel} CONTENT "@CMAKE_MATCH_1@" @ONLY)

# pqbench-faulty is pqbench with more kernels, most of them wrong on purpose, for the tests in cli/.
add_kernel_library(pqbench_faulty_kernels ${here}/harness/faulty/faulty.cu
  ${here}/schemes/released/kernel.cu ${here}/schemes/released/ntt_method.cu ${printed_kernel})
add_executable(pqbench-faulty harness/faulty/toy_workloads.cpp)
target_link_libraries(pqbench-faulty PRIVATE pqbench_cli pqbench_faulty_kernels)

add_kernel_library(pqbench_test_kernels ${here}/kernels/hw/probe.cu ${here}/runtime/toy_kernels.cu
  ${here}/schemes/mldsa/scant_reserve.cu)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(pqbench-tests ${unit_sources} harness/devices.cpp allocations.cpp)
target_link_libraries(pqbench-tests PRIVATE
  pqbench_harness pqbench_gpu pqbench_library pqbench_test_kernels Catch2::Catch2WithMain)

# It links neither the harness, nor the references, nor OpenSSL.
add_executable(pqbench-runtime-only runtime/runtime_only.cpp allocations.cpp)
target_link_libraries(pqbench-runtime-only PRIVATE pqbench_runtime pqbench_gpu)

set_target_properties(pqbench-faulty pqbench-tests pqbench-runtime-only PROPERTIES
  BUILD_RPATH "$ORIGIN/lib")

add_subdirectory(schemes/counters)
add_subdirectory(harness/plugins)
add_subdirectory(harness/measure/sensors)
if(has_emulator)
  add_subdirectory(schemes/sanitized)
endif()
if(has_emulator AND valgrind_headers)
  add_subdirectory(schemes/secrets)
endif()

add_test(NAME unit COMMAND pqbench-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
