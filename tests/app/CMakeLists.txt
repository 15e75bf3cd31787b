foreach(name cli opening saving workspace)
    add_wakeline_app_test(${name})
endforeach()

add_executable(screenshots EXCLUDE_FROM_ALL screenshots.cpp)
target_link_libraries(screenshots PRIVATE wakeline_app wakeline_test_support)
