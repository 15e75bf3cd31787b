add_library(wakeline_views STATIC
    background_task.cpp
    extra_tracks.cpp
    session.cpp
    theme.cpp
    trace_view.cpp
    track_recipes.cpp
    viewport.cpp
    wording.cpp
    panels/bookmarks_panel.cpp
    panels/compare_panel.cpp
    panels/details_panel.cpp
    panels/event_rows.cpp
    panels/event_table_view.cpp
    panels/event_window_model.cpp
    panels/events_panel.cpp
    panels/fact_sheet.cpp
    panels/health_panel.cpp
    panels/pairs_panel.cpp
    panels/search_bar.cpp
    panels/selection_panel.cpp
    panels/sql_panel.cpp
    panels/waits_panel.cpp
    panels/why_sheet.cpp
    timeline/canvas.cpp
    timeline/filter_dimmer.cpp
    timeline/hit_marks.cpp
    timeline/hit_test.cpp
    timeline/lane_painter.cpp
    timeline/lane_sampler.cpp
    timeline/overview_strip.cpp
    timeline/path_overlay.cpp
    timeline/ruler.cpp
    timeline/series_painter.cpp
    timeline/timeline_input.cpp
    timeline/timeline_layout.cpp
    timeline/timeline_overlay.cpp
    timeline/timeline_picture.cpp
    timeline/timeline_view.cpp
    timeline/track_caption.cpp
    timeline/track_list.cpp
    widgets/banner.cpp
    widgets/choice_bar.cpp
    widgets/filter_edit.cpp
    widgets/sheet_view.cpp
    widgets/table_view.cpp
    widgets/task_progress.cpp
    widgets/wait_chart.cpp
)
set_target_properties(wakeline_views PROPERTIES AUTOMOC ON)
target_link_libraries(wakeline_views PUBLIC wakeline_model Qt6::Widgets PRIVATE Qt6::Charts)

# Widgets spend their time inside Qt, and optimising them fully only slows the build. Pixel loops need it.
target_compile_options(wakeline_views PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(timeline/canvas.cpp timeline/lane_painter.cpp timeline/lane_sampler.cpp
    timeline/series_painter.cpp timeline/track_list.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>
)
