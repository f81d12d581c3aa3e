find_package(GTest REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests EXCLUDE_FROM_ALL ${sources})
target_compile_definitions(unit_tests PRIVATE EARMARK_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE earmark_api GTest::gmock GTest::gtest_main ${RAPIDCHECK_LIBRARY})
set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Only the `fuzz` preset can link it.
add_executable(fuzz EXCLUDE_FROM_ALL fuzz/main.cpp unit/parsers.cpp)
target_include_directories(fuzz PRIVATE .)
target_link_libraries(fuzz PRIVATE earmark_studies)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)

add_library(failing_disk MODULE EXCLUDE_FROM_ALL system/failing_disk.cpp)
