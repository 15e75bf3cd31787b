# Change it with the project's version.
set(releaseDate 2026-12-25)
configure_file(wakeline.1.in wakeline.1 @ONLY)
configure_file(metainfo.xml.in invalid.wakeline.Wakeline.metainfo.xml @ONLY)

set(data ${CMAKE_INSTALL_DATADIR})
set(icons ${data}/icons/hicolor)
set(docs ${data}/doc/wakeline)
install(TARGETS wakeline)
install(FILES ${PROJECT_SOURCE_DIR}/resources/wakeline.svg DESTINATION ${icons}/scalable/apps)
install(FILES ${PROJECT_SOURCE_DIR}/resources/wakeline.png DESTINATION ${icons}/128x128/apps)
install(FILES ${PROJECT_SOURCE_DIR}/resources/demo.dat wakeline_fleet.py DESTINATION ${data}/wakeline)
install(FILES wakeline.xml DESTINATION ${data}/mime/packages)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/invalid.wakeline.Wakeline.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/wakeline.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES bash_completion.sh DESTINATION ${data}/bash-completion/completions RENAME wakeline)

# Laid out as in the sources, so that the links between the pages hold.
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/LICENSE copyright DESTINATION ${docs})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${docs})

configure_file(install_desktop.cmake.in install_desktop.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install_desktop.cmake)
