set(icons ${CMAKE_INSTALL_DATADIR}/icons/hicolor)
install(TARGETS wakeline)
install(FILES ${PROJECT_SOURCE_DIR}/resources/wakeline.svg DESTINATION ${icons}/scalable/apps)
install(FILES ${PROJECT_SOURCE_DIR}/resources/wakeline.png DESTINATION ${icons}/128x128/apps)
install(FILES wakeline.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)

configure_file(install_desktop.cmake.in install_desktop.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install_desktop.cmake)
