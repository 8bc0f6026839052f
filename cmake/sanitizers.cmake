# AddressSanitizer and UndefinedBehaviorSanitizer, for the emulator and the kernels that it runs.
# A misaligned access, which UBSan reports, is a fault on a GPU.
add_library(pqbench_sanitizers INTERFACE)
set(sanitize -fsanitize=address,undefined,float-cast-overflow)
set(sanitizer_flags ${sanitize} -fno-sanitize-recover=all -Og -g1 -DPQ_SANITIZE
  # ASan finds these as well, and they take long to compile.
  -fno-sanitize=null,vptr,object-size
  # An index past one std::array of a struct stays inside the struct, where ASan sees nothing.
  -D_GLIBCXX_ASSERTIONS
  # That check would map megabytes for every fiber.
  $<IF:$<CXX_COMPILER_ID:GNU>,--param=asan-use-after-return=0,-fsanitize-address-use-after-return=never>)
target_compile_options(pqbench_sanitizers INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${sanitizer_flags}>")
target_link_options(pqbench_sanitizers INTERFACE ${sanitize})

function(sanitize_if_asked target)
  if(PQBENCH_SANITIZE)
    target_link_libraries(${target} PRIVATE pqbench_sanitizers)
  endif()
endfunction()
