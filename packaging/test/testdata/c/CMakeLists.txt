cmake_minimum_required(VERSION 3.13)
project(hello C)

find_package(emcue 0.0 REQUIRED)

add_executable(hello hello.c)
target_link_libraries(hello emcue::mqm)

add_executable(hello-client hello.c)
target_link_libraries(hello-client emcue::mqic)
