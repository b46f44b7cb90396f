# tassel::tassel, the runtime with the file formats and tools on top.
tassel_layer(base)
tassel_layer(formats base)
tassel_layer(tools formats base)

add_library(tassel STATIC)
add_library(tassel::tassel ALIAS tassel)
tassel_configure(tassel)
foreach(layer runtime base formats tools)
  target_sources(tassel PRIVATE $<TARGET_OBJECTS:tassel_${layer}_objects>)
endforeach()
target_link_libraries(tassel PUBLIC ${TASSEL_LIBM})
