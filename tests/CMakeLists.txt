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

# Builds tst_NAME.cpp, and any further sources, as the test NAME.
function(add_wakeline_test name)
    add_executable(tst_${name} tst_${name}.cpp ${ARGN})
    target_link_libraries(tst_${name} PRIVATE wakeline_test_support)
    add_test(NAME ${name} COMMAND tst_${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QT_QPA_PLATFORMTHEME=;QT_SCALE_FACTOR=1" TIMEOUT 300)
endfunction()

# The same, for a test that uses the window's code or runs the program.
function(add_wakeline_app_test name)
    add_wakeline_test(${name} ${ARGN})
    target_link_libraries(tst_${name} PRIVATE wakeline_app)
    add_dependencies(tst_${name} wakeline)
endfunction()

foreach(layer parsers model tables views app fuzz)
    add_subdirectory(${layer})
endforeach()

add_test(NAME install
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/check_install.sh ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/resources/demo.dat
)

add_executable(window_bench bench/window_bench.cpp)
target_link_libraries(window_bench PRIVATE wakeline_app wakeline_test_support)
