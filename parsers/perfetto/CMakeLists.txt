target_sources(wakeline_parsers PRIVATE
    perfetto.cpp
)
