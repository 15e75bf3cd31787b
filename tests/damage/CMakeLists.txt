add_wakeline_test(parts)
add_wakeline_test(limits)
target_link_libraries(tst_limits PRIVATE wakeline_fuzz_seeds PkgConfig::zstd)
