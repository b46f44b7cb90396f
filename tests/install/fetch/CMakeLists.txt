# A project that builds Tassel as part of itself, from the git repository at TASSEL_URL.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

include(FetchContent)
FetchContent_Declare(tassel GIT_REPOSITORY ${TASSEL_URL} GIT_TAG main)
FetchContent_MakeAvailable(tassel)

add_executable(runtime ../../version1/runtime.c)
target_link_libraries(runtime PRIVATE tassel::runtime)
if(TASSEL_BUILD_TOOLS)
  add_executable(files ../../version1/files.c)
  target_link_libraries(files PRIVATE tassel::tassel)
endif()
