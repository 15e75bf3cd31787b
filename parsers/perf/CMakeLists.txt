target_sources(wakeline_parsers PRIVATE
    attributes.cpp
    chunk_plan.cpp
    event_decoder.cpp
    event_reader.cpp
    header.cpp
    host_tids.cpp
    memory_maps.cpp
    perf.cpp
    piece_collector.cpp
    record_parser.cpp
    record_walker.cpp
    recording.cpp
    saved_symbols.cpp
    scanner.cpp
    task_history.cpp
    unpacker.cpp
)
