# libpqbench and the Python package. They take the kernels' objects that the command has.

# Writes the entries of configs/tuned/ as a table, for library/choice.hpp.
function(write_tuned_schedules output)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/tuned/*.json)
  set(rows "")
  set(count 0)
  foreach(path IN LISTS files)
    file(READ ${path} text)
    string(JSON gpu GET "${text}" device name)
    string(JSON sm_count GET "${text}" device sm_count)
    string(JSON entries LENGTH "${text}" entries)
    set(index 0)
    while(index LESS entries)
      string(JSON entry GET "${text}" entries ${index})
      math(EXPR index "${index} + 1")
      foreach(field implementation scheme op method precision split reduction matvec keys scope
              batch schedule)
        string(JSON ${field} ERROR_VARIABLE is_absent GET "${entry}" ${field})
        if(is_absent)
          set(${field} "")
        endif()
      endforeach()
      if(implementation STREQUAL "pqbench")
        math(EXPR count "${count} + 1")
        string(CONFIGURE [[
      {"@gpu@", @sm_count@, "@scheme@", "@op@",
       {"@method@", "@precision@", "@split@", "@reduction@", "@matvec@"},
       "@keys@", "@scope@", @batch@, "@schedule@"},
]] row @ONLY)
        string(APPEND rows "${row}")
      endif()
    endwhile()
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "library/choice.hpp"

std::span<const pqbench::library::TunedSchedule> pqbench::library::tuned_schedules() {
  static constexpr std::array<TunedSchedule, @count@> all{{
@rows@  }};
  return all;
}
]])
endfunction()

# A program may have loaded an older libstdc++ already, as Python's other modules do.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ has_static_libstdcxx)
function(keep_runtimes_private target)
  set(exports ${PROJECT_SOURCE_DIR}/library/exports.map)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed
    $<$<BOOL:${has_static_libstdcxx}>:-static-libstdc++>)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
endfunction()

# One search path serves the build and an installation. To change it on installing, CMake would pad
# the build's with an empty entry, which means the current folder.
function(search_in target)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "${ARGN}" BUILD_WITH_INSTALL_RPATH ON)
endfunction()

set(tuned_schedules ${PROJECT_BINARY_DIR}/generated/tuned_schedules.cpp)
write_tuned_schedules(${tuned_schedules})
file(GLOB sources CONFIGURE_DEPENDS library/*.cpp)
list(FILTER sources EXCLUDE REGEX "/batch\\.cpp$")
add_kernel_library(pqbench_library ${PROJECT_SOURCE_DIR}/library/adapters.cu)
target_sources(pqbench_library PRIVATE ${sources} ${tuned_schedules})
target_link_libraries(pqbench_library PUBLIC pqbench_specs ${CMAKE_DL_LIBS})
set_target_properties(pqbench_library PROPERTIES POSITION_INDEPENDENT_CODE ON)
build_together(pqbench_library ${sources} ${tuned_schedules})

add_library(pqbench_batch SHARED library/batch.cpp)
add_library(pqbench::batch ALIAS pqbench_batch)
target_include_directories(pqbench_batch INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(pqbench_batch PRIVATE pqbench_library pqbench_gpu)
keep_runtimes_private(pqbench_batch)
set_target_properties(pqbench_batch PROPERTIES OUTPUT_NAME pqbench
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
search_in(pqbench_batch "$ORIGIN/pqbench/lib" "$ORIGIN")
# A wheel cannot hold a link, and would hold a second copy.
if(NOT SKBUILD)
  set_target_properties(pqbench_batch PROPERTIES SOVERSION 0)
endif()

# So that `cmake --install` works after a build of the command alone.
add_dependencies(pqbench pqbench_batch)

add_subdirectory(examples/library)
# Linking it reads the library's own libraries, which the command's build copies to lib/.
add_dependencies(exchange pqbench)

set(python_package ${PROJECT_BINARY_DIR}/lib/python/pqbench)
file(GLOB package_sources CONFIGURE_DEPENDS library/python/pqbench/*.py*
  library/python/pqbench/py.typed)
foreach(source IN LISTS package_sources)
  cmake_path(GET source FILENAME name)
  configure_file(${source} ${python_package}/${name} COPYONLY)
endforeach()

if(has_nanobind)
  nanobind_add_module(pqbench_python NB_SUPPRESS_WARNINGS
    library/python/native.cpp library/python/memory.cpp)
  target_link_libraries(pqbench_python PRIVATE pqbench_batch pqbench_options CUDA::cudart_static)
  keep_runtimes_private(pqbench_python)
  add_dependencies(pqbench pqbench_python)
  set_target_properties(pqbench_python PROPERTIES OUTPUT_NAME _native
    LIBRARY_OUTPUT_DIRECTORY ${python_package})
  if(SKBUILD)
    search_in(pqbench_python "$ORIGIN/lib" "$ORIGIN/lib/pqbench/lib")
  else()
    search_in(pqbench_python "$ORIGIN/../.." "$ORIGIN/../../../..")
  endif()
  if(TARGET nanobind-static)
    target_compile_options(nanobind-static PRIVATE $<$<CONFIG:Release>:-O1>)  # As pqbench_options.
  endif()
endif()
