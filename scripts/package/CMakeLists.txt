# What `cmake --install` and `cpack` ship.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The program finds the library beside it, in whatever prefix.
file(RELATIVE_PATH lib_from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_property(TARGET welkin_cli APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${lib_from_bin}")
install(TARGETS welkin_cli)
install(TARGETS welkin EXPORT welkin INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(TARGETS welkin_vdb DESTINATION "${CMAKE_INSTALL_LIBDIR}/welkin")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/welkin" TYPE INCLUDE)

set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/welkin")
# An export includes all files whose names start as its own does. Under the name welkin-config it
# would run the version file in the caller's scope.
install(EXPORT welkin NAMESPACE welkin:: FILE welkin-targets.cmake DESTINATION "${config_dir}")
write_basic_package_version_file(welkin-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES welkin-config.cmake "${CMAKE_CURRENT_BINARY_DIR}/welkin-config-version.cmake"
  DESTINATION "${config_dir}")

foreach(kind IN ITEMS scene bake)
  add_custom_command(OUTPUT ${kind}.schema.json
    COMMAND welkin_cli schema ${kind} > ${kind}.schema.json DEPENDS welkin_cli)
  list(APPEND schemas "${CMAKE_CURRENT_BINARY_DIR}/${kind}.schema.json")
endforeach()
add_custom_target(welkin_schemas ALL DEPENDS ${schemas})
install(FILES ${schemas} ../render.sbatch DESTINATION "${CMAKE_INSTALL_DATADIR}/welkin")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/scenes" DESTINATION "${CMAKE_INSTALL_DATADIR}/welkin"
  FILES_MATCHING PATTERN "*.json")

install(FILES "${PROJECT_SOURCE_DIR}/docs/welkin.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES completion.bash RENAME welkin
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/LICENSE" TYPE DOC)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" TYPE DOC PATTERN welkin.1 EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The welkin maintainers" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION "Renders physically lit skies with clouds from JSON scenes, bakes
tables of the light that clouds scatter, and compares images.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3-numpy)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
