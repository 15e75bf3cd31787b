target_sources(wakeline_parsers PRIVATE
    lldb.cpp
)
