add_library(wakeline_app STATIC)
add_source_folders(wakeline_app files record window cli)
set_target_properties(wakeline_app PROPERTIES AUTOMOC ON)
target_compile_options(wakeline_app PRIVATE $<$<CONFIG:Release>:-O1>) # as for the views
target_compile_definitions(wakeline_app PUBLIC WAKELINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(wakeline_app
    PUBLIC wakeline_parsers wakeline_resources wakeline_views Qt6::DBus
    PRIVATE nlohmann_json::nlohmann_json Qt6::Svg
)

add_executable(wakeline main.cpp)
set_target_properties(wakeline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(wakeline PRIVATE wakeline_app)
