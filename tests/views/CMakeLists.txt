add_suites(test_views)
target_link_libraries(test_views PRIVATE wakeline_app wakeline_fuzz_seeds)

add_test(NAME timeline_at_scale_2 COMMAND test_views timeline barsAreSharpAndWhereTheyAreClicked tracksCollapsePinAndFilter)
set_tests_properties(timeline_at_scale_2 PROPERTIES
    ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QT_QPA_PLATFORMTHEME=;QT_SCALE_FACTOR=2" TIMEOUT 300
)
