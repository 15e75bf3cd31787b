add_wakeline_test(text_lines)
add_wakeline_test(text_files)
target_link_libraries(tst_text_files PRIVATE ZLIB::ZLIB PkgConfig::zstd)
