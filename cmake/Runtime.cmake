# tassel::runtime, what a game links.
tassel_layer(runtime)
add_library(tassel_runtime STATIC $<TARGET_OBJECTS:tassel_runtime_objects>)
add_library(tassel::runtime ALIAS tassel_runtime)
tassel_configure(tassel_runtime)
target_link_libraries(tassel_runtime PUBLIC ${TASSEL_LIBM})

# MinGW's GCC does not align the stack for AVX registers that it spills.
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  target_compile_options(tassel_runtime_objects PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
