add_library(wakeline_model STATIC)
add_source_folders(wakeline_model base source trace load cache analysis analysis/findings tables filter sql export reports)
target_include_directories(wakeline_model PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(wakeline_model PUBLIC fmt::fmt Threads::Threads PRIVATE PkgConfig::re2 PkgConfig::seccomp PkgConfig::zstd SQLite::SQLite3)
