add_kernel_library(pqbench_leaky_kernel ${CMAKE_CURRENT_SOURCE_DIR}/leaky.cu)
add_executable(pqbench-counters main.cpp)
target_link_libraries(pqbench-counters PRIVATE pqbench_harness pqbench_gpu pqbench_leaky_kernel)
set_target_properties(pqbench-counters PROPERTIES BUILD_RPATH "$ORIGIN/lib")
