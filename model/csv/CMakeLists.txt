target_sources(wakeline_model PRIVATE
    csv_writer.cpp
    event_export.cpp
    export.cpp
)
