# The toolchain and libraries that scripts/setup installs into .env. All from conda-forge.
# scripts/environment.sh adds the host's sysroot, and takes CUDA 12.9 beside a driver of CUDA 12.
name: pqbench
channels:
  - conda-forge
dependencies:
  # Compilers. nvcc 13.0 takes gcc 15 at most; this Catch2 does not link with an old one.
  - cuda-version=13.0
  - cuda-nvcc=13.0.88
  - cuda-cuobjdump=13.0.85
  - cuda-nvdisasm=13.0.85
  - cuda-nvtx-dev=13.0.85
  - cuda-profiler-api=13.0.85
  - gxx=14.3
  - cmake=4.4.4
  - ninja=1.13.2
  # C++ libraries
  - cli11=2.6.2
  - fmt=12.2.0
  - nlohmann_json=3.12.0
  - catch2=3.16.0
  - libboost-devel=1.91.0
  - openssl=3.6.5
  - zlib=1.3.2
  # Plots
  - python=3.11
  - pandas=3.0.6
  - matplotlib-base=3.11.2
  # The Python package
  - nanobind=2.12.0
  # Tests and linters
  - pytest=9.1.1
  - jsonschema=4.26.0
  - selenium=4.51.0
  - clang=22.1.0
  - clang-tools=22.1.0
  - ruff=0.16.9
  - mypy=2.3.0
  - pandas-stubs=3.0.0.260204
  # The slow tests
  - valgrind=3.27.1
  - scikit-build-core=1.1.1
