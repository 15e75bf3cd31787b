add_library(wakeline_perfetto_writer STATIC perfetto_samples.cpp perfetto_writer.cpp)
target_link_libraries(wakeline_perfetto_writer PUBLIC wakeline_test_support PRIVATE PkgConfig::zstd ZLIB::ZLIB)

add_library(inlining_library SHARED inlining_library.cpp)
target_compile_options(inlining_library PRIVATE -O2 -g)
target_link_options(inlining_library PRIVATE -Wl,--build-id)

add_suites(test_parsers)
target_link_libraries(test_parsers PRIVATE inlining_library wakeline_fuzz_seeds PkgConfig::zstd ZLIB::ZLIB)
