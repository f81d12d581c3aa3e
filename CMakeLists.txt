cmake_minimum_required(VERSION 4.4)
project(earmark VERSION 0.1.0 LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Earmark needs GCC 16, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Delete ${CMAKE_BINARY_DIR}, and name another compiler in CXX.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-math-errno)
add_compile_definitions(EARMARK_VERSION="${PROJECT_VERSION}")

# Most of a file's time goes to the libraries' headers, so several are compiled, and linted, as one.
option(CMAKE_UNITY_BUILD "Compile sources in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)

option(EARMARK_TESTS "Build the tests and benchmarks" OFF)
option(EARMARK_PYTHON "Build the Python package, for a Python_EXECUTABLE that has nanobind" OFF)

include(cmake/dependencies.cmake)
include(cmake/weights.cmake)

add_subdirectory(src)
add_subdirectory(tools)
add_subdirectory(library)
add_subdirectory(server)
add_subdirectory(cli)
if(EARMARK_PYTHON)
  add_subdirectory(python)
endif()
if(EARMARK_TESTS)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
