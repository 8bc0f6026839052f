# They lie in build/lib, so that they travel with a copied build.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/test-plugins)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

set(reference_sources mlkem/reference/kem.cpp mlkem/reference/ring.cpp common/reference/symmetric.cpp
  mldsa/reference/dsa.cpp mldsa/reference/encoding.cpp mldsa/reference/ring.cpp
  mldsa/reference/sampling.cpp)
list(TRANSFORM reference_sources PREPEND ${PROJECT_SOURCE_DIR}/schemes/)
add_library(test_plugin_reference STATIC ${reference_sources})
target_link_libraries(test_plugin_reference PUBLIC pqbench_options OpenSSL::Crypto)

function(add_test_plugin source)
  get_filename_component(name ${source} NAME_WE)
  add_library(${name}_plugin MODULE ${source})
  target_link_libraries(${name}_plugin PRIVATE pqbench::plugin pqbench_options ${ARGN})
  set_target_properties(${name}_plugin PROPERTIES PREFIX "" OUTPUT_NAME ${name})
endfunction()

add_test_plugin(toy.c)
target_compile_options(toy_plugin PRIVATE -std=c99 -pedantic-errors)
add_test_plugin(tunable.c)
target_compile_options(tunable_plugin PRIVATE -std=c99 -pedantic-errors)
add_test_plugin(${PROJECT_SOURCE_DIR}/examples/cuda/ntt.cu)
add_test_plugin(unruly.cpp)
add_test_plugin(unchecked.cpp test_plugin_reference)
add_test_plugin(device.cu test_plugin_reference)
add_test_plugin(signer.cpp test_plugin_reference)
add_test_plugin(shortcuts.cpp)
add_test_plugin(streams.cu)
