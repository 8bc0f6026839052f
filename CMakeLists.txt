cmake_minimum_required(VERSION 3.25.2)  # The first that knows nvcc's C++20.
project(pqbench VERSION 0.1.0 LANGUAGES C CXX)

option(PQBENCH_TESTS "Build the tests" ON)
option(PQBENCH_EMULATOR "Build the emulator, where Boost.Context is found" ON)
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
include(cmake/kernels.cmake)
include(cmake/generated.cmake)

add_library(pqbench_options INTERFACE)
target_include_directories(pqbench_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(pqbench_options INTERFACE $<$<COMPILE_LANGUAGE:C,CXX>:-Wall -Wextra>)

# All that a plug-in needs. An installed pqbench exports the same target.
add_library(pqbench_plugin INTERFACE)
add_library(pqbench::plugin ALIAS pqbench_plugin)
target_include_directories(pqbench_plugin INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# Object libraries throughout: a linker would drop an archive's registrations, which nothing names.
file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS base/*.cpp harness/*.cpp kat/*.cpp runtime/*.cpp schemes/*.cpp)
add_library(pqbench_core OBJECT ${host_sources} ${generated_sources}
  harness/check/cuda_device.cu
  kernels/hw/emulated/work.cpp harness/measure/peak_kernels.cu)
target_link_libraries(pqbench_core PUBLIC
  pqbench_options fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto Threads::Threads
  ${CMAKE_DL_LIBS})
target_compile_options(pqbench_core PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
set_source_files_properties(harness/check/cuda_device.cu PROPERTIES
  COMPILE_DEFINITIONS PQ_ARCHITECTURES="${architectures}")
# Most of these files' compile time goes to instantiating the JSON library, so they do it together.
set_target_properties(pqbench_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(kat/acvp.cpp base/json_file.cpp kat/vector_file.cpp harness/select/config.cpp
  harness/results/document.cpp harness/results/merge.cpp harness/results/provenance.cpp harness/results/result_file.cpp
  harness/results/resume.cpp PROPERTIES UNITY_GROUP json)
# The references are timed and the emulator is slow. All else takes -O1, which halves its build.
target_compile_options(pqbench_options INTERFACE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O1>)
file(GLOB_RECURSE timed_sources CONFIGURE_DEPENDS schemes/*.cpp kernels/hw/*.cpp)
set_source_files_properties(${timed_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
if(has_emulator)
  target_sources(pqbench_core PRIVATE kernels/hw/emulated/emulator.cpp)
  target_link_libraries(pqbench_core PUBLIC Boost::context)
  set_source_files_properties(harness/check/host_device.cpp PROPERTIES
    COMPILE_DEFINITIONS PQ_HAS_EMULATOR)
  if(valgrind_headers)
    # Valgrind must be told of the fibers' stacks. Outside it, that takes a few idle instructions.
    set_source_files_properties(kernels/hw/emulated/emulator.cpp PROPERTIES
      COMPILE_DEFINITIONS BOOST_USE_VALGRIND INCLUDE_DIRECTORIES ${valgrind_headers})
  endif()
endif()

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS schemes/*.cu)
add_kernel_library(pqbench_kernels ${kernel_sources})

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(pqbench_cli OBJECT ${cli_sources})
target_link_libraries(pqbench_cli PUBLIC pqbench_core CLI11::CLI11)

add_executable(pqbench)
target_link_libraries(pqbench PRIVATE pqbench_cli pqbench_core pqbench_kernels)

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

include(cmake/install.cmake)

if(PQBENCH_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
if(PQBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
