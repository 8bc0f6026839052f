add_library(fake_nvml MODULE fake_nvml.cpp)
target_link_libraries(fake_nvml PRIVATE pqbench_options)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fake-nvml)
target_compile_definitions(pqbench-tests PRIVATE PQ_FAKE_NVML="$<TARGET_FILE:fake_nvml>")
