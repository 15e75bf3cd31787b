add_library(wakeline_app STATIC
    output_file.cpp
    png.cpp
    trace_request.cpp
    cli/arguments.cpp
    cli/export_command.cpp
    cli/info_command.cpp
    cli/latency_commands.cpp
    cli/terminal.cpp
    cli/window_commands.cpp
    window/appearance.cpp
    window/export_dialog.cpp
    window/file_saver.cpp
    window/help_dialogs.cpp
    window/loading_page.cpp
    window/main_window.cpp
    window/menus.cpp
    window/opened_file.cpp
    window/part_dialog.cpp
    window/settings.cpp
    window/trace_load.cpp
    window/welcome_page.cpp
    workspace/view_state.cpp
    workspace/workspace.cpp
    workspace/workspace_keeper.cpp
)
set_target_properties(wakeline_app PROPERTIES AUTOMOC ON)
target_compile_options(wakeline_app PRIVATE $<$<CONFIG:Release>:-O1>) # as for the views
set_source_files_properties(png.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
target_compile_definitions(wakeline_app PUBLIC WAKELINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(wakeline_app
    PUBLIC wakeline_parsers wakeline_resources wakeline_views Qt6::DBus
    PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB
)

add_executable(wakeline main.cpp)
set_target_properties(wakeline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(wakeline PRIVATE wakeline_app)
