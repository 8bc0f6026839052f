# Writes OUTPUT from OUTPUT.in with the commit of SOURCE, and touches it only if that changed.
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
configure_file(${OUTPUT}.in ${OUTPUT} @ONLY)
