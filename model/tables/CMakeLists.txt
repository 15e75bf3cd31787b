target_sources(wakeline_model PRIVATE
    cell.cpp
    cell_grid.cpp
    event_catalog.cpp
    event_list.cpp
    event_pairs.cpp
    event_reader.cpp
    event_view.cpp
    field_plot.cpp
    row_cursor.cpp
    similar_names.cpp
    table.cpp
    thread_rows.cpp
)
