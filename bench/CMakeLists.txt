find_package(benchmark REQUIRED)

add_executable(kernel_bench EXCLUDE_FROM_ALL kernels.cpp)
target_link_libraries(kernel_bench PRIVATE earmark_neural benchmark::benchmark_main)
set_target_properties(kernel_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(stage_bench EXCLUDE_FROM_ALL stages.cpp)
target_link_libraries(stage_bench PRIVATE earmark_recognizers)
set_target_properties(stage_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(call_bench EXCLUDE_FROM_ALL calls.cpp)
target_link_libraries(call_bench PRIVATE earmark_api)
set_target_properties(call_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
