add_library(wakeline_model STATIC
    arena.cpp
    diagnostics.cpp
    event_table.cpp
    facts.cpp
    gaps.cpp
    job.cpp
    labels.cpp
    lane.cpp
    markers.cpp
    rows.cpp
    series.cpp
    string_table.cpp
    text.cpp
    threads.cpp
    time_text.cpp
    wait_distribution.cpp
    analysis/advice.cpp
    analysis/comparison.cpp
    analysis/critical_path.cpp
    analysis/explanation.cpp
    analysis/explanation_text.cpp
    analysis/latency.cpp
    analysis/run_queues.cpp
    analysis/sheet.cpp
    analysis/sheets.cpp
    analysis/usage.cpp
    analysis/window_export.cpp
    load/chunk_queue.cpp
    load/fact_dispatcher.cpp
    load/indexer.cpp
    load/loader.cpp
    load/pipeline.cpp
    load/run_merger.cpp
    load/schedule_tracker.cpp
    load/span_tracker.cpp
    load/survey.cpp
    load/thread_tracker.cpp
    load/track_builder.cpp
    query/hit_set.cpp
    query/overview.cpp
    query/search.cpp
    query/totals.cpp
)
target_include_directories(wakeline_model PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(wakeline_model PUBLIC fmt::fmt Threads::Threads)

foreach(folder csv filter load sql tables)
    add_subdirectory(${folder})
endforeach()
