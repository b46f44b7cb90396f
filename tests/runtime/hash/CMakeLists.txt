# The runtime as a game would embed it, under the program that same-bits.sh runs.
cmake_minimum_required(VERSION 3.21)
project(golden_hash LANGUAGES C)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
set(TASSEL_BUILD_TOOLS OFF CACHE BOOL "")
add_subdirectory(${root} tassel)
find_package(Threads REQUIRED)

file(GLOB crowd_sources CONFIGURE_DEPENDS ${root}/scenes/crowd*.c)
add_executable(golden_hash main.c ../two_threads.c ${crowd_sources})
tassel_configure(golden_hash)
target_include_directories(golden_hash PRIVATE ${root}/scenes)
target_link_libraries(golden_hash PRIVATE tassel::runtime Threads::Threads)
