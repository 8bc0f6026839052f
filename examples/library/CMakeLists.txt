# Part of pqbench's build, and a project of its own against an installed pqbench.
cmake_minimum_required(VERSION 3.25)
project(pqbench_exchange LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(pqbench REQUIRED)
endif()

add_executable(exchange exchange.c)
target_link_libraries(exchange PRIVATE pqbench::batch)
set_target_properties(exchange PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
