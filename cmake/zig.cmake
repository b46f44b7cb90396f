# A toolchain file: Zig's Clang, for the Linux or macOS target that ZIG_TARGET names in the environment.
set(target $ENV{ZIG_TARGET})
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${target}")
set(CMAKE_C_COMPILER zig cc -target ${target})
# Zig adds debug information unless it is told not to.
set(CMAKE_C_FLAGS_INIT -g0)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -s)
if(target MATCHES "macos")
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_SYSTEM_VERSION 20)
  # Or a library would be named by the folder that it was built in.
  set(CMAKE_BUILD_WITH_INSTALL_NAME_DIR ON)
  set(CMAKE_INSTALL_NAME_DIR @rpath)
  # CMake insists on this tool, which only installing uses.
  set(CMAKE_INSTALL_NAME_TOOL false)
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()
