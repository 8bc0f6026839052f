add_executable(pqbench-secrets EXCLUDE_FROM_ALL main.cpp tracking.cpp leaky.cpp)
target_include_directories(pqbench-secrets SYSTEM PRIVATE ${valgrind_headers})
target_link_libraries(pqbench-secrets PRIVATE pqbench_harness pqbench_gpu)
