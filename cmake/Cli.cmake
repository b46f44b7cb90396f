# The `tassel` command: every .c file below cli/. The files in cli/os pick themselves by platform.
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cli/*.c)
add_executable(tassel_cli ${cli_sources})
tassel_configure(tassel_cli)
set_target_properties(tassel_cli PROPERTIES OUTPUT_NAME tassel RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(tassel_cli PRIVATE ${PROJECT_SOURCE_DIR}/cli)
target_link_libraries(tassel_cli PRIVATE
  $<TARGET_NAME_IF_EXISTS:tassel_bench> $<TARGET_NAME_IF_EXISTS:tassel_scenes> tassel)

if(WIN32)
  target_link_libraries(tassel_cli PRIVATE shell32)
  target_compile_definitions(tassel_cli PRIVATE __USE_MINGW_ANSI_STDIO=1)
elseif(NOT CMAKE_SYSTEM_NAME STREQUAL "WASI")
  find_package(Threads REQUIRED)
  target_link_libraries(tassel_cli PRIVATE Threads::Threads)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Codecs.cmake)
