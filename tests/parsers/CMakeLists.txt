add_library(wakeline_perfetto_writer STATIC perfetto_samples.cpp perfetto_writer.cpp)
target_link_libraries(wakeline_perfetto_writer PUBLIC wakeline_test_support PRIVATE PkgConfig::zstd ZLIB::ZLIB)

add_suites(test_parsers)
target_link_libraries(test_parsers PRIVATE wakeline_fuzz_seeds PkgConfig::zstd ZLIB::ZLIB)
