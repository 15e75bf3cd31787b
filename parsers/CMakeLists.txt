add_library(wakeline_parsers STATIC
    open_trace.cpp
    ftrace/byte_text.cpp
    ftrace/c_integer.cpp
    ftrace/c_lexer.cpp
    ftrace/catalog.cpp
    ftrace/evaluator.cpp
    ftrace/event_format.cpp
    ftrace/event_type.cpp
    ftrace/expression.cpp
    ftrace/expression_parser.cpp
    ftrace/fact_plan.cpp
    ftrace/fact_reader.cpp
    ftrace/fact_rules.cpp
    ftrace/kernel.cpp
    ftrace/packed_printf.cpp
    ftrace/print_format.cpp
    ftrace/print_helpers.cpp
    ftrace/printf.cpp
    ftrace/task_state.cpp
    io/change_watch.cpp
    io/cursor.cpp
    io/decompressor.cpp
    io/disk_file.cpp
    io/input_file.cpp
    io/spool.cpp
    io/stream_decompressor.cpp
    tracedat/chunk_index.cpp
    tracedat/layout.cpp
    tracedat/metadata.cpp
    tracedat/page_decoder.cpp
    tracedat/payload_reader.cpp
    tracedat/recording.cpp
    tracedat/recovery.cpp
    tracedat/ring_buffer.cpp
    tracedat/time_correction.cpp
    tracedat/tracedat.cpp
    tracedat/version6.cpp
    tracedat/version7.cpp
)
target_link_libraries(wakeline_parsers PUBLIC wakeline_model PRIVATE nlohmann_json::nlohmann_json PkgConfig::zstd ZLIB::ZLIB)

foreach(format lldb perf perfetto text)
    add_subdirectory(${format})
endforeach()
