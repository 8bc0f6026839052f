# Every kernel under the sanitizers, beside the usual build. It takes the rest from that build, and
# its own copy of the emulator takes the place of the library's.
add_executable(pqbench-sanitized EXCLUDE_FROM_ALL main.cpp unsound.cpp)
list(TRANSFORM fiber_sources PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE emulator_sources)
target_sources(pqbench-sanitized PRIVATE ${emulator_sources})
target_compile_options(pqbench-sanitized PRIVATE -fno-strict-aliasing)
target_link_libraries(pqbench-sanitized PRIVATE
  pqbench_runtime pqbench_reference pqbench_forwarding pqbench_sanitizers Boost::context)

# A file for each family parses the headers once, and not once a method. scripts/lint reads these
# too.
file(GLOB families RELATIVE ${PROJECT_SOURCE_DIR}/schemes ${PROJECT_SOURCE_DIR}/schemes/*)
foreach(family IN LISTS families)
  find_sources(sources ${PROJECT_SOURCE_DIR}/schemes/${family}/*.cu)
  set(text "")
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH relative ${PROJECT_SOURCE_DIR} ${source})
    string(MAKE_C_IDENTIFIER ${relative} unique)
    string(APPEND text "#define registration ${unique}\n"
      "#include \"${relative}\"  // NOLINT(bugprone-suspicious-include)\n#undef registration\n")
  endforeach()
  if(sources)
    set(together ${PROJECT_BINARY_DIR}/families/${family}.cpp)
    file(CONFIGURE OUTPUT ${together} CONTENT "@text@" @ONLY)
    target_sources(pqbench-sanitized PRIVATE ${together})
  endif()
endforeach()
