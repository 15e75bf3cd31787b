target_sources(wakeline_parsers PRIVATE
    perf.cpp
)
