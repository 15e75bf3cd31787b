target_sources(wakeline_parsers PRIVATE
    bundle.cpp
    description.cpp
    executions.cpp
    json_outline.cpp
    lldb.cpp
    psb_blocks.cpp
)

# libipt exists only on x86. Without it, bundles open with their schedule but no PSB blocks.
option(WAKELINE_LIBIPT "Use libipt, if it is installed" ON)
find_path(LIBIPT_INCLUDE_DIR intel-pt.h)
find_library(LIBIPT_LIBRARY ipt)
if(WAKELINE_LIBIPT AND LIBIPT_INCLUDE_DIR AND LIBIPT_LIBRARY)
    target_compile_definitions(wakeline_parsers PRIVATE WAKELINE_HAS_LIBIPT)
    target_include_directories(wakeline_parsers SYSTEM PRIVATE ${LIBIPT_INCLUDE_DIR})
    target_link_libraries(wakeline_parsers PRIVATE ${LIBIPT_LIBRARY})
else()
    message(STATUS "Building without libipt: LLDB bundles will show no PSB blocks")
endif()
