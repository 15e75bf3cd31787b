foreach(name cli opening saving workspace)
    add_wakeline_app_test(${name})
endforeach()
target_link_libraries(tst_saving PRIVATE Qt6::Svg)

add_executable(screenshots EXCLUDE_FROM_ALL screenshots.cpp)
target_link_libraries(screenshots PRIVATE wakeline_app wakeline_test_support)
