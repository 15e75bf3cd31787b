target_sources(wakeline_model PRIVATE
    hints.cpp
    scan_plan.cpp
    schema.cpp
    sql.cpp
    table_scan.cpp
    virtual_table.cpp
)
target_link_libraries(wakeline_model PRIVATE SQLite::SQLite3)
