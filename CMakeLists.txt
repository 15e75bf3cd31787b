cmake_minimum_required(VERSION 3.22)
project(Wakeline VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(WAKELINE_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)

option(CMAKE_UNITY_BUILD "Compile sources in groups, which is much quicker for a whole build" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${WAKELINE_WERROR}>:-Werror>)

include(GNUInstallDirs)
include(packaging/folders.cmake)
include(packaging/libraries.cmake)
find_package(Qt6 6.4 REQUIRED COMPONENTS Charts DBus Svg Widgets)

add_subdirectory(model)
add_subdirectory(parsers)
add_subdirectory(views)
add_subdirectory(resources)
add_subdirectory(app)
add_subdirectory(packaging)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
