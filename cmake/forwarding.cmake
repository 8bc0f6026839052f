# A method that was written for version 0.1 includes headers by the paths that they had then. Each
# such path is a generated header that leads to the present one, and to the names of that version.
set(forwarded
  kernels/kyber/butterfly.hpp=kernels/ntt/butterfly.hpp
  kernels/kyber/field.hpp=kernels/field/q3329.hpp
  kernels/kyber/ntt.hpp=kernels/ntt/method.hpp
  kernels/kyber/reductions.hpp=kernels/field/reductions.hpp
  kernels/kyber/scanning.hpp=kernels/ntt/scanning.hpp
  kernels/kyber/three_phase.hpp=kernels/ntt/three_phase.hpp
  kernels/kyber/tile.hpp=kernels/ntt/tile.hpp
  kernels/kyber/two_phase.hpp=kernels/ntt/two_phase.hpp
  kernels/frodo/tiles.hpp=schemes/frodo/gpu/methods.hpp
  kernels/saber/products.hpp=schemes/saber/gpu/methods.hpp
  schemes/mlkem/methods.hpp=schemes/mlkem/gpu/methods.hpp)

foreach(pair IN LISTS forwarded)
  string(REGEX MATCH "(.*)=(.*)" pair ${pair})
  file(CONFIGURE OUTPUT generated/forwarding/${CMAKE_MATCH_1} CONTENT
    "#include \"${CMAKE_MATCH_2}\"\n#include \"schemes/released_names.hpp\"\n")
endforeach()

add_library(pqbench_forwarding INTERFACE)
target_include_directories(pqbench_forwarding INTERFACE ${PROJECT_BINARY_DIR}/generated/forwarding)
