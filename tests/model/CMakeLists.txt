foreach(name analysis indexes parts semantics time)
    add_wakeline_test(${name})
endforeach()
