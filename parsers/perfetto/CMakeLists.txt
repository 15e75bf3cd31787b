find_path(PROTOZERO_INCLUDE_DIR protozero/varint.hpp REQUIRED)
target_include_directories(wakeline_parsers SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})

# The table of events is embedded as one string, which costs the compiler and the linter nothing.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ftrace_events.txt)
file(READ ftrace_events.txt table)
file(CONFIGURE OUTPUT ftrace_events.cpp @ONLY CONTENT [[
namespace wakeline::perfetto {
const char* ftraceEventTable() { return R"(@table@)"; }
}
]])

target_sources(wakeline_parsers PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/ftrace_events.cpp
    bundle_contents.cpp
    bundle_index.cpp
    bundle_summary.cpp
    callstacks.cpp
    clocks.cpp
    cut_packets.cpp
    cut_writer.cpp
    event_catalog.cpp
    event_decoder.cpp
    event_reader.cpp
    event_values.cpp
    loss_counters.cpp
    machines.cpp
    packet_reader.cpp
    perfetto.cpp
    platform_events.cpp
    run_reader.cpp
    scanner.cpp
    statistics.cpp
    storage.cpp
    system_facts.cpp
    track_event_text.cpp
    track_events.cpp
    varint_column.cpp
)

# It is generated data, which lint leaves out.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/ftrace_events.cpp DIRECTORY .. PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
