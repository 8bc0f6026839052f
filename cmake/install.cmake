# An installation keeps the build's layout in lib/pqbench: the executable, with lib/ beside it.
# Both are copied as they are, since the executable already looks there first.
set(home lib/pqbench)

install(PROGRAMS $<TARGET_FILE:pqbench> DESTINATION ${home})
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib DESTINATION ${home}
  PATTERN __pycache__ EXCLUDE PATTERN test-plugins EXCLUDE
  PATTERN libpqbench.so* EXCLUDE REGEX "/lib/python/pqbench$" EXCLUDE)

# A wheel cannot hold a link. Its command is library/python/pqbench/_command.py.
if(NOT SKBUILD)
  file(CREATE_LINK ../${home}/pqbench ${PROJECT_BINARY_DIR}/generated/pqbench SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/generated/pqbench DESTINATION bin)
endif()

# A wheel's Python package is the prefix itself, and pyproject.toml puts its sources there.
if(SKBUILD)
  set(package .)
else()
  set(package ${home}/lib/python/pqbench)
  install(FILES ${package_sources} DESTINATION ${package})
endif()
if(has_nanobind)
  install(TARGETS pqbench_python LIBRARY DESTINATION ${package})
endif()

# find_package(pqbench) gives pqbench::plugin and pqbench::batch.
install(DIRECTORY include/ DESTINATION include)
set_target_properties(pqbench_plugin PROPERTIES EXPORT_NAME plugin)
set_target_properties(pqbench_batch PROPERTIES EXPORT_NAME batch)
install(TARGETS pqbench_plugin pqbench_batch EXPORT pqbench
  LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(EXPORT pqbench NAMESPACE pqbench:: FILE pqbench-config.cmake DESTINATION lib/cmake/pqbench)

install(DIRECTORY slurm examples docs DESTINATION share/pqbench USE_SOURCE_PERMISSIONS)
install(FILES README.md LICENSE CITATION.cff DESTINATION share/pqbench)
