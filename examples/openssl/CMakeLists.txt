# Part of pqbench's build, and a project of its own against an installed pqbench.
cmake_minimum_required(VERSION 3.25)
project(pqbench_openssl LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(pqbench REQUIRED)
endif()
find_package(OpenSSL 3.5 REQUIRED COMPONENTS Crypto)

add_library(openssl_plugin MODULE keys.c mldsa.c mlkem.c plugin.c)
target_link_libraries(openssl_plugin PRIVATE pqbench::plugin OpenSSL::Crypto)
set_target_properties(openssl_plugin PROPERTIES PREFIX "" OUTPUT_NAME openssl
  C_VISIBILITY_PRESET hidden)
