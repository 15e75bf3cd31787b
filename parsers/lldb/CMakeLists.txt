target_sources(wakeline_parsers PRIVATE
    bundle.cpp
    calls.cpp
    description.cpp
    executions.cpp
    instruction_reader.cpp
    instructions.cpp
    json_outline.cpp
    lldb.cpp
    program.cpp
    psb_blocks.cpp
)

# libipt exists only on x86. Without it, bundles open with their schedule but no PSB blocks or instructions.
option(WAKELINE_LIBIPT "Use libipt, if it is installed" ON)
find_path(LIBIPT_INCLUDE_DIR intel-pt.h)
find_library(LIBIPT_LIBRARY ipt)
if(WAKELINE_LIBIPT AND LIBIPT_INCLUDE_DIR AND LIBIPT_LIBRARY)
    target_compile_definitions(wakeline_parsers PUBLIC WAKELINE_HAS_LIBIPT)
    target_include_directories(wakeline_parsers SYSTEM PUBLIC ${LIBIPT_INCLUDE_DIR})
    target_link_libraries(wakeline_parsers PUBLIC ${LIBIPT_LIBRARY})
else()
    message(STATUS "Building without libipt: LLDB bundles will show no PSB blocks")
endif()
