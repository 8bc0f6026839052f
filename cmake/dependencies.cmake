# Finds each library, or else fetches a pinned release. All that is still missing gets one message.
include(FetchContent)

set(missing_names)
set(missing_packages)

macro(note_missing name debian_package)
  list(APPEND missing_names "${name}")
  list(APPEND missing_packages ${debian_package})
endmacro()

macro(find_or_fetch name least_version repository tag debian_package)
  find_package(${name} ${least_version} CONFIG QUIET)
  if(NOT ${name}_FOUND)
    # A fetch that fails stops CMake at once, so ask first.
    set(unreachable TRUE)
    if(PQBENCH_FETCH AND GIT_FOUND)
      execute_process(
        COMMAND ${CMAKE_COMMAND} -E env GIT_TERMINAL_PROMPT=0
                ${GIT_EXECUTABLE} ls-remote --exit-code https://github.com/${repository} ${tag}
        RESULT_VARIABLE unreachable OUTPUT_QUIET ERROR_QUIET TIMEOUT 20)
    endif()
    string(TOLOWER ${name} folder)
    if(unreachable AND NOT EXISTS ${FETCHCONTENT_BASE_DIR}/${folder}-src/CMakeLists.txt)
      note_missing("${name} ${least_version}" ${debian_package})
    else()
      FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}
        GIT_TAG ${tag} GIT_SHALLOW TRUE UPDATE_DISCONNECTED TRUE SYSTEM)
      FetchContent_MakeAvailable(${name})
    endif()
  endif()
endmacro()

find_package(Git QUIET)
find_package(Threads REQUIRED)
find_package(Python3 COMPONENTS Interpreter QUIET)

set(FMT_INSTALL OFF CACHE BOOL "A fetched fmt is no part of an installation")
find_or_fetch(CLI11 2.1 CLIUtils/CLI11 v2.6.2 libcli11-dev)
find_or_fetch(fmt 9.1 fmtlib/fmt 12.2.0 libfmt-dev)
if(NOT fmt_FOUND AND TARGET fmt)
  set_target_properties(fmt PROPERTIES POSITION_INDEPENDENT_CODE ON)  # It goes into libpqbench.
endif()
find_or_fetch(nlohmann_json 3.11 nlohmann/json v3.12.0 nlohmann-json3-dev)
if(PQBENCH_TESTS)
  find_or_fetch(Catch2 3.4 catchorg/Catch2 v3.16.0 libcatch2-dev)
endif()

find_package(OpenSSL 3.0 COMPONENTS Crypto QUIET)
if(NOT OpenSSL_FOUND)
  note_missing("OpenSSL 3.0" libssl-dev)
endif()

find_package(ZLIB 1.2.11 QUIET)
if(NOT ZLIB_FOUND)
  note_missing("zlib 1.2.11" zlib1g-dev)
endif()

# The toolkit's installer does not put nvcc on the PATH.
if(NOT DEFINED ENV{CUDACXX})
  find_program(CMAKE_CUDA_COMPILER nvcc PATHS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
  if(NOT CMAKE_CUDA_COMPILER)
    note_missing("nvcc 12" nvidia-cuda-toolkit)
  endif()
endif()

if(missing_names)
  list(JOIN missing_names ", " names)
  list(JOIN missing_packages " " packages)
  message(FATAL_ERROR "pqbench needs these, or later versions: ${names}. On Ubuntu 24.04:\n"
    "  sudo apt install ${packages}\n"
    "Or put micromamba, mamba or conda on the PATH, and scripts/setup installs them without root.")
endif()

find_path(valgrind_headers valgrind/memcheck.h)

set(has_emulator FALSE)
if(PQBENCH_EMULATOR)
  find_package(Boost 1.74 CONFIG COMPONENTS context QUIET)
  if(TARGET Boost::context)
    set(has_emulator TRUE)
  else()
    message(STATUS "No Boost.Context (libboost-context-dev): building without the emulator")
  endif()
endif()

# The Python package's compiled part. nanobind looks for `Python`, and not `Python3`.
set(has_nanobind FALSE)
if(PQBENCH_PYTHON_MODULE AND Python3_FOUND)
  if(NOT DEFINED Python_EXECUTABLE)
    set(Python_EXECUTABLE ${Python3_EXECUTABLE})
  endif()
  find_package(Python 3.10 COMPONENTS Interpreter Development.Module QUIET)
  if(Python_FOUND)
    execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
      OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    find_package(nanobind CONFIG QUIET HINTS ${nanobind_folder})
  endif()
  if(Python_FOUND AND nanobind_FOUND AND nanobind_VERSION VERSION_GREATER_EQUAL 2.5)
    set(has_nanobind TRUE)
  endif()
endif()
if(PQBENCH_PYTHON_MODULE AND NOT has_nanobind)
  message(STATUS "No Python headers (python3-dev) or no nanobind 2.5: building without pqbench.Kem")
endif()
