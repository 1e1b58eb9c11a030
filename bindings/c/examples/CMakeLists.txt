cmake_minimum_required(VERSION 3.13)
project(mldsa-examples C)

find_package(mldsa 0.1 REQUIRED)

add_executable(sign sign.c)
target_link_libraries(sign PRIVATE mldsa::shared)

add_executable(sign-file sign-file.c)
target_link_libraries(sign-file PRIVATE mldsa::static)
