add_library(wakeline_views STATIC
    background_task.cpp
    session.cpp
    theme.cpp
    trace_view.cpp
    viewport.cpp
    wording.cpp
    panels/details_panel.cpp
    panels/event_rows.cpp
    panels/event_table_view.cpp
    panels/event_window_model.cpp
    panels/fact_sheet.cpp
    panels/health_panel.cpp
    panels/search_bar.cpp
    panels/selection_panel.cpp
    panels/waits_table.cpp
    timeline/canvas.cpp
    timeline/hit_marks.cpp
    timeline/hit_test.cpp
    timeline/lane_painter.cpp
    timeline/lane_sampler.cpp
    timeline/overview_strip.cpp
    timeline/ruler.cpp
    timeline/timeline_layout.cpp
    timeline/timeline_overlay.cpp
    timeline/timeline_picture.cpp
    timeline/timeline_view.cpp
    timeline/track_list.cpp
    widgets/banner.cpp
    widgets/table_view.cpp
    widgets/task_progress.cpp
)
set_target_properties(wakeline_views PROPERTIES AUTOMOC ON)
target_link_libraries(wakeline_views PUBLIC wakeline_model Qt6::Widgets PRIVATE Qt6::Concurrent)
