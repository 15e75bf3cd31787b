# run.sh and sanitize.sh configure this folder by itself, which leaves Qt out.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    cmake_minimum_required(VERSION 3.22)
    project(WakelineFuzz LANGUAGES CXX)
    get_filename_component(PROJECT_SOURCE_DIR ../.. ABSOLUTE)
    set(CMAKE_CXX_STANDARD 20)
    set(CMAKE_UNITY_BUILD ON)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 32)
    include(../../packaging/folders.cmake)
    include(../../packaging/libraries.cmake)
    add_subdirectory(../../model model)
    add_subdirectory(../../parsers parsers)

    add_library(wakeline_perfetto_writer STATIC
        ../parsers/perfetto_samples.cpp
        ../parsers/perfetto_writer.cpp
        ../support/trace_writer.cpp
    )
    target_compile_definitions(wakeline_perfetto_writer PUBLIC WAKELINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(wakeline_perfetto_writer PUBLIC wakeline_model nlohmann_json::nlohmann_json PkgConfig::zstd ZLIB::ZLIB)
endif()

add_library(wakeline_fuzz_targets STATIC exercise.cpp targets.cpp)
target_link_libraries(wakeline_fuzz_targets PUBLIC wakeline_parsers)

add_library(wakeline_fuzz_seeds STATIC seeds.cpp ../parsers/archive_writer.cpp ../parsers/bundle_writer.cpp
    ../parsers/elf_writer.cpp ../parsers/perf_writer.cpp ../parsers/pt_writer.cpp
)
target_link_libraries(wakeline_fuzz_seeds PUBLIC wakeline_fuzz_targets wakeline_perfetto_writer PRIVATE PkgConfig::archive PkgConfig::zstd)

add_executable(damage_pass damage_pass.cpp races.cpp)
target_link_libraries(damage_pass PRIVATE wakeline_fuzz_seeds)
add_test(NAME damage_pass COMMAND damage_pass damage 10)

add_library(wakeline_fuzz_entry OBJECT fuzz_entry.cpp)
target_link_libraries(wakeline_fuzz_entry PUBLIC wakeline_fuzz_targets)
if(WAKELINE_LIBFUZZER)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE wakeline_fuzz_entry -fsanitize=fuzzer)
endif()
