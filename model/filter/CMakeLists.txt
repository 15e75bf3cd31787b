target_sources(wakeline_model PRIVATE
    cell_test.cpp
    completion.cpp
    doubts.cpp
    event_filter.cpp
    event_matcher.cpp
    filter.cpp
    known_values.cpp
    row_filter.cpp
    syntax.cpp
    tokens.cpp
    trace_filter.cpp
)
target_link_libraries(wakeline_model PRIVATE PkgConfig::re2)
