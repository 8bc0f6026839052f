# Copies the shared libraries that EXECUTABLE needs into lib/ beside it. The C library stays behind:
# it belongs with the machine's own loader.
cmake_minimum_required(VERSION 3.25)
get_filename_component(folder ${EXECUTABLE} DIRECTORY)

# Old copies would be found first, and never replaced.
file(GLOB old_copies ${folder}/lib/*.so*)
list(FILTER old_copies EXCLUDE REGEX "/libpqbench\\.so[^/]*$")
if(old_copies)
  file(REMOVE ${old_copies})
endif()

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${EXECUTABLE} RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so")
file(MAKE_DIRECTORY ${folder}/lib)
foreach(library IN LISTS libraries)
  get_filename_component(name ${library} NAME)
  file(COPY_FILE ${library} ${folder}/lib/${name})
endforeach()
