# Sourced by the other scripts. Sets `root`, and enters the project's environment if it can have one.
# PQBENCH_SYSTEM_TOOLCHAIN=1 keeps to the system's tools even where conda is installed.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
prefix=$root/.env

find_conda() {
  type -P micromamba || type -P mamba || type -P conda
}

# The newest CUDA that the driver runs, such as 12.4, or nothing. The variable is conda's own.
driver_cuda() {
  if [[ -n ${CONDA_OVERRIDE_CUDA+set} ]]; then
    echo "$CONDA_OVERRIDE_CUDA"
  else
    { nvidia-smi 2>/dev/null || true; } | sed -n 's/.*CUDA Version *: *\([0-9][0-9.]*\).*/\1/p'
  fi
}

# 12 or 13. CUDA 12 also runs on later drivers, so once installed it stays: the nodes of a cluster may
# differ, and share one checkout.
toolchain_cuda() {
  if [[ ${1%%.*} == 12 ]] || grep -qs 'cuda-version=12' "$prefix/environment.yml"; then
    echo 12
  else
    echo 13
  fi
}

# environment.yml, for this host and this major version of CUDA.
environment_file() {
  local platform=linux-64 pins=
  [[ $(uname -m) == aarch64 ]] && platform=linux-aarch64
  # 12.9 knows every GPU from sm_75 to sm_121, and its machine code runs on any driver of CUDA 12.
  [[ $1 == 12 ]] && pins='s/^(  - cuda-[a-z-]+)=.*/\1=12.9/'
  sed -E "$pins" "$root/environment.yml"
  echo "  - sysroot_$platform=2.28  # an old glibc, so that the executable travels"
}

create_environment() {
  local conda=$1 cuda=$2 folder create=(env create)
  [[ $conda == *micromamba ]] && create=(create --yes)
  echo "pqbench: installing the CUDA $cuda toolchain into $prefix (about 3 GB, once)"
  # A build keeps the paths of the compilers that it was configured with.
  rm -rf "$prefix" "$root/build/CMakeCache.txt" "$root/build/CMakeFiles" &&
    folder=$(mktemp -d) &&
    environment_file "$cuda" >"$folder/environment.yml" &&
    "$conda" "${create[@]}" --prefix "$prefix" --file "$folder/environment.yml" &&
    mv "$folder/environment.yml" "$prefix/" && rmdir "$folder"
}

update_environment() {
  local conda driver cuda
  conda=$(find_conda) || return 0
  driver=$(driver_cuda)
  if [[ $driver =~ ^([0-9]|1[01])(\.|$) ]]; then
    echo "pqbench: the NVIDIA driver runs CUDA $driver at most, and pqbench needs CUDA 12 (driver 525)."
    echo "  Update the driver, or set CONDA_OVERRIDE_CUDA=12.0 to build for the emulator and other machines."
    return 1
  fi
  cuda=$(toolchain_cuda "$driver")
  environment_file "$cuda" | cmp -s - "$prefix/environment.yml" && return 0
  create_environment "$conda" "$cuda" && return 0
  echo "pqbench: $conda could not install the toolchain; its messages are above."
  echo "  PQBENCH_SYSTEM_TOOLCHAIN=1 builds with the system's compilers and libraries instead."
  return 1
}

if [[ -z ${PQBENCH_SYSTEM_TOOLCHAIN:-} ]]; then
  update_environment >&2 || return 3
  if [[ -f $prefix/environment.yml ]]; then
    export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix CMAKE_GENERATOR=Ninja
    export CC=$prefix/bin/gcc CXX=$prefix/bin/g++ CUDAHOSTCXX=$prefix/bin/g++ CUDACXX=$prefix/bin/nvcc
    unset LIBRARY_PATH CUDA_HOME CUDA_PATH PYTHONHOME PYTHONPATH
  fi
fi
