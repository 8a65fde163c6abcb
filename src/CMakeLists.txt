# The presets are built into the program as string literals.
file(GLOB preset_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/scenes/*.json")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preset_files})
list(TRANSFORM preset_files REPLACE "\\.json$" "")
list(SORT preset_files)
set(presets "")
foreach(file IN LISTS preset_files)
  get_filename_component(name "${file}" NAME)
  file(READ "${file}.json" text)
  string(APPEND presets "{\"${name}\", R\"json(${text})json\"},\n")
endforeach()
file(CONFIGURE OUTPUT presets.inc CONTENT "@presets@" @ONLY)

welkin_unit(output_sources pixels output/half_range.cpp output/save.cpp)

# Code that reads and writes text, which is optimised less.
welkin_unit(light_sources scene scene context)
welkin_unit(report_sources reports output bake/table_file.cpp compare/gates.cpp
  compare/html_report.cpp compare/judge.cpp compare/pairs.cpp compare/picture.cpp compare/reports.cpp)
list(APPEND light_sources ${report_sources})
welkin_unit(light_sources weather weather)

# Layers that are compiled together. Those that change most are small units of their own.
welkin_unit(sources base core image)
welkin_unit(sources air atmosphere camera ground lights)
welkin_unit(grid_sources grids media/grids)
list(APPEND sources ${grid_sources})
welkin_unit(sources media media noise/texture.cpp)
list(APPEND sources noise/volume/embedded.cpp)
welkin_unit(sources flat flat)
welkin_unit(sources optics optics)
welkin_unit(sources bake bake)
welkin_unit(sources compare compare)
welkin_unit(sources transport transport reference)
welkin_unit(sources render render)

add_library(welkin_core STATIC ${sources} ${light_sources} ${output_sources})
set_target_properties(welkin_core PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(welkin_core
  PUBLIC "${PROJECT_SOURCE_DIR}/include"
  PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
# Only stb's header is used: its library lacks the faster deflate that we plug in.
target_include_directories(welkin_core SYSTEM PRIVATE ${stb_INCLUDE_DIRS})
target_link_libraries(welkin_core PRIVATE
  welkin_flags OpenEXR::OpenEXR OpenEXR::OpenEXRCore PkgConfig::deflate PNG::PNG TBB::tbb
  PkgConfig::erfa pugixml::pugixml ${B64_LIBRARY} ${CMAKE_DL_LIBS})

add_executable(welkin_noise_maker noise/volume/maker.cpp)
target_include_directories(welkin_noise_maker PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(welkin_noise_maker PRIVATE welkin_flags)
add_custom_command(OUTPUT noise_volume.bin
  COMMAND welkin_noise_maker noise_volume.bin DEPENDS welkin_noise_maker)
set_source_files_properties(noise/volume/embedded.cpp PROPERTIES
  OBJECT_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/noise_volume.bin")

# The one program that links OpenVDB. The library finds it by this path from its own folder.
set(converter_folder welkin)
add_executable(welkin_vdb vdb/converter.cpp)
set_target_properties(welkin_vdb PROPERTIES
  OUTPUT_NAME vdb-converter RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${converter_folder}")
target_include_directories(welkin_vdb PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(welkin_vdb PRIVATE welkin_flags ${OPENVDB_LIBRARY} Imath::Imath TBB::tbb)
target_compile_options(welkin_vdb PRIVATE -O1)
set_property(SOURCE ${grid_sources} APPEND PROPERTY
  COMPILE_DEFINITIONS WELKIN_CONVERTER="${converter_folder}/vdb-converter")

# Only the parsers guide the fuzzer, so that the tests of the same build stay quick.
if(WELKIN_FUZZ)
  file(GLOB parsers "scene/*.cpp" "bake/table_file.cpp" "output/frame_plan.cpp")
  set_source_files_properties(${parsers} PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()
if(WELKIN_SANITIZE MATCHES thread)
  set_source_files_properties(core/parallel.cpp PROPERTIES COMPILE_DEFINITIONS WELKIN_PLAIN_THREADS)
endif()

# Shared, so that its users need none of our dependencies' headers.
welkin_unit(api_sources api api)
add_library(welkin SHARED ${api_sources})
add_dependencies(welkin welkin_vdb)
add_library(welkin::welkin ALIAS welkin)
# Raise this whenever a program built with the last release's headers would have to be built again.
set_target_properties(welkin PROPERTIES SOVERSION 1)
target_compile_features(welkin PUBLIC cxx_std_20)
target_include_directories(welkin PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(welkin PRIVATE welkin_core welkin_flags)
set_property(SOURCE ${output_sources} ${report_sources} ${api_sources} APPEND PROPERTY
  COMPILE_DEFINITIONS WELKIN_VERSION="${PROJECT_VERSION}")

welkin_unit(cli_sources cli cli)
add_executable(welkin_cli ${cli_sources})
# Optimising the JSON and command-line templates takes far longer than running them ever does.
set_property(SOURCE ${light_sources} ${api_sources} ${cli_sources} APPEND PROPERTY COMPILE_OPTIONS -Og)
set_target_properties(welkin_cli PROPERTIES
  OUTPUT_NAME welkin RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(welkin_cli PRIVATE welkin welkin_flags CLI11::CLI11 Threads::Threads)
