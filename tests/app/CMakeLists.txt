add_suites(test_app)
target_link_libraries(test_app PRIVATE wakeline_app Qt6::Svg)

add_executable(screenshots EXCLUDE_FROM_ALL screenshots.cpp)
target_link_libraries(screenshots PRIVATE wakeline_app wakeline_test_support)
