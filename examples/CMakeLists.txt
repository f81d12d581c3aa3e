cmake_minimum_required(VERSION 4.4)
project(earmark_example LANGUAGES CXX)

find_package(earmark 0.1 REQUIRED)
add_executable(who_is_this who_is_this.cpp)
target_link_libraries(who_is_this PRIVATE earmark::earmark)
