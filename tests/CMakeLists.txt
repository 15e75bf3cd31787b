find_package(Qt6 REQUIRED COMPONENTS Test)
set(CMAKE_AUTOMOC ON)
# Test code spends its time in the libraries, and optimising it would double the build.
add_compile_options(-O0)

add_library(wakeline_test_support STATIC support/fixtures.cpp support/trace_writer.cpp)
target_compile_options(wakeline_test_support PRIVATE -O1)
target_compile_definitions(wakeline_test_support PUBLIC
    WAKELINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    WAKELINE_PROGRAM="$<TARGET_FILE:wakeline>"
)
target_link_libraries(wakeline_test_support
    PUBLIC wakeline_parsers Qt6::Test nlohmann_json::nlohmann_json
    PRIVATE PkgConfig::zstd ZLIB::ZLIB
)

add_library(wakeline_suite_main OBJECT support/suite_main.cpp)
target_link_libraries(wakeline_suite_main PUBLIC wakeline_test_support)

# Builds the folder's tst_NAME.cpp files, and any further sources, as one unit and one program. Each NAME is a test.
function(add_suites program)
    file(GLOB suites CONFIGURE_DEPENDS tst_*.cpp)
    add_executable(${program} ${suites} ${ARGN})
    set_target_properties(${program} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(${program} PRIVATE wakeline_suite_main)
    add_dependencies(${program} wakeline)
    foreach(suite ${suites})
        string(REGEX REPLACE ".*/tst_(.*)\\.cpp" "\\1" name ${suite})
        add_test(NAME ${name} COMMAND ${program} ${name})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QT_QPA_PLATFORMTHEME=;QT_SCALE_FACTOR=1" TIMEOUT 300)
    endforeach()
endfunction()

foreach(layer parsers model tables views app fuzz)
    add_subdirectory(${layer})
endforeach()

add_test(NAME install
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/check_install.sh ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/resources/demo.dat
)

add_executable(window_bench bench/window_bench.cpp)
target_link_libraries(window_bench PRIVATE wakeline_app wakeline_test_support)
