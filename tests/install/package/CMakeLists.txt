# A project that finds an installed Tassel, and links each of its four libraries.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

find_package(tassel 1.0 REQUIRED)

foreach(kind "" _shared)
  add_executable(runtime${kind} ../../version1/runtime.c)
  target_link_libraries(runtime${kind} PRIVATE tassel::runtime${kind})
  add_executable(files${kind} ../../version1/files.c)
  target_link_libraries(files${kind} PRIVATE tassel::tassel${kind})
endforeach()
