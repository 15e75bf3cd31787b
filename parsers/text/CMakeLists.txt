target_sources(wakeline_parsers PRIVATE
    chunk_scan.cpp
    cut_writer.cpp
    dialect.cpp
    end_states.cpp
    event_line.cpp
    field_patterns.cpp
    fields.cpp
    graph_line.cpp
    last_line.cpp
    leaf_exits.cpp
    line_decoder.cpp
    line_facts.cpp
    line_reader.cpp
    line_walker.cpp
    pasted_text.cpp
    payload_reader.cpp
    plain_text.cpp
    process_dump.cpp
    stack_lines.cpp
    systrace_html.cpp
    systrace_json.cpp
    text.cpp
    text_index.cpp
    usual_line.cpp
)

# These run for every line. In a group, GCC reaches its limit on inlining and calls strlen() and memcmp() on literals.
set_source_files_properties(chunk_scan.cpp event_line.cpp line_decoder.cpp line_facts.cpp line_walker.cpp
    DIRECTORY .. PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
)
