# A target for each box of docs/architecture.md, from the bottom up. Each links only those that it
# may include; tests/test_layout.py holds the includes to that.

function(find_sources variable)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

function(optimize)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
endfunction()

# Most of these files' compile time goes to instantiating the JSON library, so they do it together.
function(build_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP json)
endfunction()

find_sources(sources base/*.cpp)
add_library(pqbench_base STATIC ${sources})
target_link_libraries(pqbench_base PUBLIC pqbench_options Threads::Threads
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
optimize(base/parallel.cpp)

set(fiber_sources kernels/hw/emulated/emulator.cpp kernels/hw/emulated/fiber_block.cpp)
add_library(pqbench_hw STATIC kernels/hw/emulated/mma.cpp kernels/hw/emulated/work.cpp)
target_link_libraries(pqbench_hw PUBLIC pqbench_base)
sanitize_if_asked(pqbench_hw)
optimize(kernels/hw/emulated/mma.cpp kernels/hw/emulated/work.cpp ${fiber_sources})
if(has_emulator)
  target_sources(pqbench_hw PRIVATE ${fiber_sources})
  target_link_libraries(pqbench_hw PRIVATE Boost::context)
  target_compile_definitions(pqbench_hw PUBLIC PQ_HAS_EMULATOR)
  if(valgrind_headers)
    # Valgrind must be told of the fibers' stacks. Outside it, that takes a few idle instructions.
    target_compile_definitions(pqbench_hw PRIVATE BOOST_USE_VALGRIND)
    target_include_directories(pqbench_hw PRIVATE ${valgrind_headers})
  endif()
endif()

add_library(pqbench_kernels INTERFACE)
target_link_libraries(pqbench_kernels INTERFACE pqbench_hw)

find_sources(sources runtime/*.cpp runtime/*.cu)
add_library(pqbench_runtime STATIC ${sources})
target_link_libraries(pqbench_runtime PUBLIC pqbench_hw CUDA::cudart_static)
sanitize_if_asked(pqbench_runtime)
set_source_files_properties(runtime/cuda/gpus.cu PROPERTIES
  COMPILE_DEFINITIONS PQ_ARCHITECTURES="${architectures}")

find_sources(spec_sources schemes/specs.cpp)
list(APPEND spec_sources ${PROJECT_SOURCE_DIR}/schemes/kem.cpp
  ${PROJECT_SOURCE_DIR}/schemes/signature.cpp)
add_registering_library(pqbench_specs ${spec_sources})
target_link_libraries(pqbench_specs PUBLIC pqbench_base)

find_sources(sources schemes/*.cu)
add_kernel_library(pqbench_gpu ${sources})
target_link_libraries(pqbench_gpu PUBLIC pqbench_specs)

# These go into a shared library as well as the command, and are compiled once for both.
foreach(layer base hw runtime specs gpu)
  set_target_properties(pqbench_${layer} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(pqbench_${layer} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
endforeach()

find_sources(sources schemes/*.cpp)
list(REMOVE_ITEM sources ${spec_sources})
add_registering_library(pqbench_reference ${sources})
target_link_libraries(pqbench_reference PUBLIC pqbench_specs OpenSSL::Crypto)
optimize(${sources})

find_sources(sources kat/*.cpp)
add_library(pqbench_kat STATIC ${sources})
target_link_libraries(pqbench_kat PUBLIC pqbench_reference fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE ZLIB::ZLIB)
build_together(pqbench_kat kat/files/acvp.cpp kat/files/pairing.cpp kat/vector_files.cpp)

# It finds the kernels in the catalogue, so a program that wants them links pqbench_gpu as well.
find_sources(sources harness/*.cpp harness/*.cu)
add_library(pqbench_harness STATIC ${sources} ${generated_sources})
target_link_libraries(pqbench_harness PUBLIC pqbench_kat pqbench_runtime pqbench_kernels
  ${CMAKE_DL_LIBS})
optimize(harness/check/host_device.cpp harness/select/implementations.cpp)
build_together(pqbench_harness harness/select/config.cpp harness/results/document.cpp
  harness/results/merge.cpp harness/results/provenance.cpp harness/results/result_file.cpp
  harness/results/resume.cpp harness/results/rounds.cpp)

find_sources(sources cli/*.cpp)
add_library(pqbench_cli OBJECT ${sources})
target_link_libraries(pqbench_cli PUBLIC pqbench_harness pqbench_gpu PRIVATE CLI11::CLI11)
