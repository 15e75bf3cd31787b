foreach(name panels views)
    add_wakeline_app_test(${name})
endforeach()
