target_sources(wakeline_model PRIVATE
    memory_guard.cpp
    part_keeper.cpp
    part_lanes.cpp
)
