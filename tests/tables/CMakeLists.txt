foreach(name filter sql summaries tables)
    add_wakeline_test(${name} query_fixtures.cpp)
endforeach()
add_wakeline_app_test(export)
