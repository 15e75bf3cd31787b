# An object library, so that the linker keeps the resources although nothing names them.
add_library(wakeline_resources OBJECT resources.qrc)
set_target_properties(wakeline_resources PROPERTIES AUTORCC ON)
target_link_libraries(wakeline_resources PRIVATE Qt6::Core INTERFACE $<TARGET_OBJECTS:wakeline_resources>)
