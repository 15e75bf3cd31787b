add_wakeline_test(perf perf_writer.cpp)
target_link_libraries(tst_perf PRIVATE PkgConfig::zstd)
add_wakeline_test(lldb bundle_writer.cpp)
