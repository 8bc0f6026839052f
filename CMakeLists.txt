cmake_minimum_required(VERSION 3.25.2)  # The first that knows nvcc's C++20.
project(pqbench VERSION 0.1.0 LANGUAGES C CXX)

option(PQBENCH_TESTS "Build the tests" ON)
option(PQBENCH_EMULATOR "Build the emulator, where Boost.Context is found" ON)
option(PQBENCH_PYTHON_MODULE "Build pqbench.Kem, where Python's headers and nanobind are found" ON)
option(PQBENCH_SANITIZE "Build the emulator and its kernels with ASan and UBSan" OFF)
option(PQBENCH_FUZZERS "Instrument the build, and add the libFuzzer programs; needs Clang" OFF)
option(PQBENCH_FETCH "Download a pinned release of a library that is not installed" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/dependencies.cmake)
include(cmake/sanitizers.cmake)
include(cmake/kernels.cmake)
include(cmake/generated.cmake)

add_library(pqbench_options INTERFACE)
target_include_directories(pqbench_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(pqbench_options INTERFACE
  $<$<COMPILE_LANGUAGE:C,CXX>:-Wall -Wextra>
  "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>"
  # Code that is not timed takes -O1, which halves its build. `optimize` marks the rest.
  $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O1>)

# All that a plug-in needs. An installed pqbench exports the same target.
add_library(pqbench_plugin INTERFACE)
add_library(pqbench::plugin ALIAS pqbench_plugin)
target_include_directories(pqbench_plugin INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

include(cmake/forwarding.cmake)
include(cmake/layers.cmake)

add_executable(pqbench)
target_link_libraries(pqbench PRIVATE pqbench_cli)

# build/pqbench runs elsewhere with build/lib beside it: its libraries, and the plotting package.
set_target_properties(pqbench PROPERTIES BUILD_RPATH "$ORIGIN/lib")
add_custom_command(TARGET pqbench POST_BUILD
  COMMAND ${CMAKE_COMMAND} -DEXECUTABLE=$<TARGET_FILE:pqbench>
          -P ${PROJECT_SOURCE_DIR}/cmake/copy_libraries.cmake)
file(GLOB_RECURSE plot_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/plots plots/*)
list(FILTER plot_sources EXCLUDE REGEX "(^|/)(__pycache__|\\.[^/]*)(/|$)")
foreach(source IN LISTS plot_sources)
  configure_file(plots/${source} lib/python/${source} COPYONLY)
endforeach()

if(OPENSSL_VERSION VERSION_GREATER_EQUAL 3.5)
  add_subdirectory(examples/openssl)
  set_target_properties(openssl_plugin PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/plugins)
  add_dependencies(pqbench openssl_plugin)
else()
  message(STATUS "OpenSSL ${OPENSSL_VERSION} has no ML-KEM: building without the example plug-in")
endif()

include(cmake/library.cmake)
include(cmake/install.cmake)

if(PQBENCH_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
if(PQBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
