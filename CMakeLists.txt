cmake_minimum_required(VERSION 3.25)
project(earmark VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-math-errno)

# Most of a file's time goes to the libraries' headers, so several are compiled, and linted, as one.
option(CMAKE_UNITY_BUILD "Compile sources in batches" ON)

option(EARMARK_TESTS "Build the tests and benchmarks" OFF)

include(cmake/dependencies.cmake)
include(cmake/weights.cmake)

add_subdirectory(src)
add_subdirectory(tools)
add_subdirectory(library)
add_subdirectory(server)
add_subdirectory(cli)
if(EARMARK_TESTS)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
