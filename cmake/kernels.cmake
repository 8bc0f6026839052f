# Builds kernel sources for the GPU and for the emulator.

include(${CMAKE_CURRENT_LIST_DIR}/architectures.cmake)

enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
# This level is for the host code of a .cu file, which only plans and queues launches.
string(REPLACE -O3 -O0 CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)

# At its usual level, ptxas lifts loads until it runs out of registers, and then spills a few.
set(cuda_flags --expt-relaxed-constexpr -lineinfo --ptxas-options=--register-usage-level=2
  ${architecture_flags})

# Nothing names a registration, so a linker would drop it from an archive. These objects go into
# every program that links the target, at any remove.
function(add_registering_library name)
  add_library(${name} OBJECT ${ARGN})
  target_sources(${name} INTERFACE $<TARGET_OBJECTS:${name}>)
endfunction()

# A source has one language in CMake, so the host's copy is a wrapper that includes it. A build with
# no emulator still has that copy, to count operations.
function(add_kernel_library name)
  add_registering_library(${name} ${ARGN})
  target_link_libraries(${name} PUBLIC pqbench_kernels pqbench_runtime PRIVATE pqbench_forwarding)
  sanitize_if_asked(${name})
  # Kernels view memory as words of any width.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-strict-aliasing>)
  foreach(source IN LISTS ARGN)
    string(REPLACE ${PROJECT_BINARY_DIR}/ "" relative ${source})
    string(REPLACE ${PROJECT_SOURCE_DIR}/ "" relative ${relative})
    set(wrapper ${PROJECT_BINARY_DIR}/emulated/${relative}.cpp)
    file(CONFIGURE OUTPUT ${wrapper}
      CONTENT "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
    target_sources(${name} PRIVATE ${wrapper})
    if(NOT PQBENCH_SANITIZE)
      set_source_files_properties(${wrapper} PROPERTIES COMPILE_OPTIONS -O2)
    endif()
  endforeach()
endfunction()
