add_wakeline_test(filter query_fixtures.cpp)
add_wakeline_test(sql query_fixtures.cpp)
add_wakeline_test(tables query_fixtures.cpp)
