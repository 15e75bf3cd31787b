add_library(wakeline_views STATIC)
add_source_folders(wakeline_views common session tables tracks timeline panels)
set_target_properties(wakeline_views PROPERTIES AUTOMOC ON)
target_link_libraries(wakeline_views PUBLIC wakeline_model Qt6::Widgets PRIVATE Qt6::Charts)

# Widgets spend their time inside Qt, and optimising them fully only slows the build. Pixel loops need it.
target_compile_options(wakeline_views PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(tracks/canvas.cpp tracks/lane_sampler.cpp tracks/series_track.cpp
    tracks/track_list.cpp tracks/track_painter.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>
)
