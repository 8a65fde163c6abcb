welkin_unit(test_sources support support)
welkin_unit(test_sources program api cli)
welkin_unit(test_sources tools bake compare core image)
welkin_unit(test_sources clouds context media reference transport)
welkin_unit(test_sources skies atmosphere flat noise render scene)
welkin_unit(test_sources weather optics weather)
welkin_unit(test_sources direction direction)
welkin_unit(test_sources grids grids)
add_executable(welkin_tests ${test_sources})
add_dependencies(welkin_tests welkin_cli)
target_include_directories(welkin_tests PRIVATE .)
target_compile_definitions(welkin_tests PRIVATE
  WELKIN_PROGRAM="$<TARGET_FILE:welkin_cli>" WELKIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(welkin_tests PRIVATE
  welkin welkin_core welkin_flags Catch2::Catch2WithMain OpenEXR::OpenEXR PkgConfig::deflate PNG::PNG
  pugixml::pugixml)

# Their own copy of the library looks for the converter beside them.
file(CREATE_LINK ../src/welkin "${CMAKE_CURRENT_BINARY_DIR}/welkin" SYMBOLIC)

# Tests spend their time in the library.
target_compile_options(welkin_tests PRIVATE -Og)

include(Catch)
catch_discover_tests(welkin_tests PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: ")

add_test(NAME "every preset matches its golden images"
  COMMAND "${CMAKE_COMMAND}" -E env "WELKIN=$<TARGET_FILE:welkin_cli>"
    "${PROJECT_SOURCE_DIR}/scripts/golden" --html "${PROJECT_BINARY_DIR}/golden.html")
add_test(NAME "the commands and scenes in the docs work"
  COMMAND "${CMAKE_COMMAND}" -E env "WELKIN=$<TARGET_FILE:welkin_cli>"
    "${PROJECT_SOURCE_DIR}/scripts/check-docs")
