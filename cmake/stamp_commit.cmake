# Writes OUTPUT from OUTPUT.in with SOURCE's commit and a digest of the program's sources, and
# touches it only if they changed.
set(commit "")
set(dirty false)
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git -C ${SOURCE} rev-parse --quiet --verify HEAD
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND git -C ${SOURCE} --no-optional-locks status --porcelain -- . ":!results"
    OUTPUT_VARIABLE changes ERROR_QUIET)
  if(changes)
    set(dirty true)
  endif()
endif()

set(patterns base cli harness include kat kernels runtime schemes)
list(TRANSFORM patterns REPLACE ".+" "${SOURCE}/\\0/*")
file(GLOB_RECURSE sources ${patterns})
list(FILTER sources INCLUDE REGEX "\\.(cpp|hpp|cu|h)$")
set(source_digest "")
foreach(source IN LISTS sources)
  file(SHA256 ${source} digest)
  string(SHA256 source_digest "${source_digest}${digest}")
endforeach()
string(SUBSTRING ${source_digest} 0 16 source_digest)

configure_file(${OUTPUT}.in ${OUTPUT} @ONLY)
