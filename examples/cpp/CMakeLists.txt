cmake_minimum_required(VERSION 3.18)
project(example LANGUAGES CXX)

find_package(pyrandis REQUIRED)
add_executable(example main.cpp)
target_link_libraries(example PRIVATE pyrandis::pyrandis)
