target_sources(wakeline_parsers PRIVATE
    text.cpp
)
