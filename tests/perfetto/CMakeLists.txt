add_library(wakeline_perfetto_writer STATIC perfetto_samples.cpp perfetto_writer.cpp)
target_link_libraries(wakeline_perfetto_writer PUBLIC wakeline_test_support PRIVATE PkgConfig::zstd ZLIB::ZLIB)

foreach(name perfetto same_rows)
    add_wakeline_test(${name})
    target_link_libraries(tst_${name} PRIVATE wakeline_perfetto_writer)
endforeach()
