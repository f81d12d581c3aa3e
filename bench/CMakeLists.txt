find_package(benchmark REQUIRED)

add_executable(kernel_bench EXCLUDE_FROM_ALL kernels.cpp)
target_link_libraries(kernel_bench PRIVATE earmark_neural benchmark::benchmark_main)
set_target_properties(kernel_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
