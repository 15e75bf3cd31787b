foreach(name android_window arranging panels timeline)
    add_wakeline_app_test(${name})
endforeach()

add_test(NAME timeline_at_scale_2 COMMAND tst_timeline barsAreSharpAndWhereTheyAreClicked tracksCollapsePinAndFilter)
set_tests_properties(timeline_at_scale_2 PROPERTIES
    ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QT_QPA_PLATFORMTHEME=;QT_SCALE_FACTOR=2" TIMEOUT 300
)
