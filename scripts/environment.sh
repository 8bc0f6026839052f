# Sourced by the other scripts. Sets `root`, and enters the project's environment if it can have one.
# PQBENCH_SYSTEM_TOOLCHAIN=1 keeps to the system's tools even where conda is installed.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
prefix=$root/.env

find_conda() {
  type -P micromamba || type -P mamba || type -P conda
}

create_environment() {
  echo "pqbench: installing the toolchain into $prefix (about 3 GB, once)" >&2
  # A build keeps the paths of the compilers that it was configured with.
  rm -rf "$prefix" "$root/build/CMakeCache.txt" "$root/build/CMakeFiles"
  case $1 in
    *micromamba) "$1" create --yes --quiet --prefix "$prefix" --file "$root/environment.yml" ;;
    *) "$1" env create --quiet --prefix "$prefix" --file "$root/environment.yml" ;;
  esac >&2
  cp "$root/environment.yml" "$prefix/environment.yml"
}

if [[ -z ${PQBENCH_SYSTEM_TOOLCHAIN:-} ]]; then
  if ! cmp -s "$root/environment.yml" "$prefix/environment.yml" && conda=$(find_conda); then
    create_environment "$conda"
  fi
  if [[ -f $prefix/environment.yml ]]; then
    export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix CMAKE_GENERATOR=Ninja
    export CC=$prefix/bin/gcc CXX=$prefix/bin/g++ CUDAHOSTCXX=$prefix/bin/g++ CUDACXX=$prefix/bin/nvcc
    unset LIBRARY_PATH CUDA_HOME CUDA_PATH PYTHONHOME PYTHONPATH
  fi
fi
