# The Python package, which is built in python/welkin.
option(WELKIN_PYTHON "Build the Python module, if pybind11 and Python's headers are installed" ON)
# A sanitized module would need its runtime loaded into the interpreter.
if(NOT WELKIN_PYTHON OR WELKIN_SANITIZE OR WELKIN_FUZZ
    OR NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  return()
endif()
# The system's own, which a package is for, unless another is named.
find_program(Python_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python 3.9 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  find_package(pybind11 2.10 QUIET CONFIG)
endif()
if(NOT pybind11_FOUND)
  message(STATUS "pybind11 or Python's headers were not found, so the Python module is left out")
  return()
endif()

set(package "${PROJECT_BINARY_DIR}/python/welkin")
file(GLOB package_files CONFIGURE_DEPENDS welkin/*.py welkin/*.pyi welkin/py.typed)
file(COPY ${package_files} DESTINATION "${package}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${package_files})

Python_add_library(welkin_python MODULE WITH_SOABI module.cpp)
set_target_properties(welkin_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}" CXX_VISIBILITY_PRESET hidden)
target_link_libraries(welkin_python PRIVATE welkin welkin_flags pybind11::headers Threads::Threads)
target_compile_options(welkin_python PRIVATE -Og)

include(GNUInstallDirs)
set(WELKIN_PYTHON_DIR lib/python3/dist-packages CACHE STRING "Where the Python package is installed")
file(RELATIVE_PATH lib_from_package "/${WELKIN_PYTHON_DIR}/welkin" "/${CMAKE_INSTALL_LIBDIR}")
set_property(TARGET welkin_python APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${lib_from_package}")
install(TARGETS welkin_python DESTINATION "${WELKIN_PYTHON_DIR}/welkin")
install(FILES ${package_files} DESTINATION "${WELKIN_PYTHON_DIR}/welkin")

if(WELKIN_TESTS)
  enable_testing()
  add_test(NAME "the Python module works"
    COMMAND "${Python_EXECUTABLE}" -m pytest -q -p no:cacheprovider "${PROJECT_SOURCE_DIR}/tests/python")
  set_tests_properties("the Python module works" PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;WELKIN=${PROJECT_BINARY_DIR}/welkin")
endif()
