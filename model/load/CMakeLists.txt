target_sources(wakeline_model PRIVATE
    lane_sweep.cpp
    memory_guard.cpp
    part_keeper.cpp
    part_lanes.cpp
)
