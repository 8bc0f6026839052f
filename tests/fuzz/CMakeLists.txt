# A libFuzzer program for each reader: fuzz-records and so on. The configuration must use Clang.
set(sanitizers address,undefined)
target_compile_options(pqbench_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link,${sanitizers};-fno-sanitize-recover=all>"
  "$<$<COMPILE_LANGUAGE:CXX>:-O1;-UNDEBUG;-D_GLIBCXX_ASSERTIONS>")

add_custom_target(fuzzers)
foreach(reader IN ITEMS acvp config range records result)
  add_executable(fuzz-${reader} ${reader}.cpp entry.cpp)
  target_link_libraries(fuzz-${reader} PRIVATE pqbench_harness)
  target_link_options(fuzz-${reader} PRIVATE -fsanitize=fuzzer,${sanitizers})
  add_dependencies(fuzzers fuzz-${reader})
endforeach()
