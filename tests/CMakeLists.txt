# pqbench-faulty is pqbench with deliberately wrong kernels added, for the tests in cli/.
add_kernel_library(pqbench_faulty_kernels ${CMAKE_CURRENT_SOURCE_DIR}/harness/faulty/faulty.cu)
add_executable(pqbench-faulty harness/faulty/toy_workloads.cpp)
target_link_libraries(pqbench-faulty PRIVATE
  pqbench_cli pqbench_core pqbench_kernels pqbench_faulty_kernels)

add_kernel_library(pqbench_probe_kernels ${CMAKE_CURRENT_SOURCE_DIR}/kernels/hw/probe.cu)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS *_test.cpp harness/devices.cpp)
add_executable(pqbench-tests ${unit_sources})
target_link_libraries(pqbench-tests PRIVATE
  pqbench_core pqbench_kernels pqbench_probe_kernels Catch2::Catch2WithMain)
if(has_emulator)
  target_compile_definitions(pqbench-tests PRIVATE PQ_HAS_EMULATOR)
endif()
set_target_properties(pqbench-faulty pqbench-tests PROPERTIES BUILD_RPATH "$ORIGIN/lib")

add_subdirectory(harness/plugins)
add_subdirectory(harness/measure/sensors)
if(has_emulator AND valgrind_headers)
  add_subdirectory(schemes/secrets)
endif()

add_test(NAME unit COMMAND pqbench-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
