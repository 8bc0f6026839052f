# Sources that CMake writes: the presets of configs/, and the facts of this build.

file(GLOB preset_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preset_files})
set(preset_entries "")
foreach(path IN LISTS preset_files)
  get_filename_component(name ${path} NAME_WE)
  file(READ ${path} text)
  string(APPEND preset_entries "      Preset{\"${name}\", R\"json(${text})json\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/presets.cpp @ONLY CONTENT [[
#include "harness/select/config.hpp"

std::span<const pqbench::Preset> pqbench::presets() {
  static constexpr std::array all{
@preset_entries@  };
  return all;
}
]])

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

set(generated_sources ${PROJECT_BINARY_DIR}/generated/presets.cpp ${build_info})
