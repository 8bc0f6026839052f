# Sources that CMake writes: the JSON files of configs/, and the facts of this build.

# Defines the function `name`, which gives the name and the text of each JSON file in the folder.
function(build_in name folder header)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  list(LENGTH files count)
  set(entries "")
  foreach(path IN LISTS files)
    get_filename_component(stem ${path} NAME_WLE)
    file(READ ${path} text)
    string(APPEND entries "      Preset{\"${stem}\", R\"json(${text})json\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT generated/${name}.cpp @ONLY CONTENT [[
#include <array>

#include "@header@"

std::span<const pqbench::Preset> pqbench::@name@() {
  static const std::array<Preset, @count@> all{
@entries@  };
  return all;
}
]])
endfunction()

build_in(presets configs harness/select/config.hpp)
build_in(built_in_tunings configs/tuned harness/tune/tuned_file.hpp)

# The commit changes without a new configuration, so it is filled in at every build.
string(TOLOWER ${has_emulator} emulator)
set(later_commit "@commit@")
set(later_dirty "@dirty@")
set(later_source_digest "@source_digest@")
file(CONFIGURE OUTPUT generated/build_info.cpp.in @ONLY CONTENT [[
#include "harness/results/build_info.hpp"

const pqbench::BuildInfo pqbench::build_info{
    .version = "@PROJECT_VERSION@",
    .commit = "@later_commit@",
    .dirty = @later_dirty@,
    .source_digest = "@later_source_digest@",
    .compiler = "@CMAKE_CXX_COMPILER_ID@ @CMAKE_CXX_COMPILER_VERSION@",
    .cuda_compiler = "@CMAKE_CUDA_COMPILER_ID@ @CMAKE_CUDA_COMPILER_VERSION@",
    .architectures = "@architectures@",
    .has_emulator = @emulator@,
    .python = R"path(@Python3_EXECUTABLE@)path"};
]])
set(build_info ${PROJECT_BINARY_DIR}/generated/build_info.cpp)
add_custom_target(pqbench_commit BYPRODUCTS ${build_info}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_info}
          -P ${CMAKE_CURRENT_LIST_DIR}/stamp_commit.cmake)

set(generated_sources ${PROJECT_BINARY_DIR}/generated/presets.cpp
  ${PROJECT_BINARY_DIR}/generated/built_in_tunings.cpp ${build_info})
