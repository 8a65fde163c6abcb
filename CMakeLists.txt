cmake_minimum_required(VERSION 3.20)
project(welkin VERSION 0.2.0 DESCRIPTION "An offline sky renderer" LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The kernels are vectorised by hand: -O3 only slows the build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

option(WELKIN_TESTS "Build the tests, if Catch2 is installed" ON)
option(WELKIN_WERROR "Treat compiler warnings as errors" OFF)
option(WELKIN_UNITY "Compile each layer as one unit, which is several times faster" ON)
option(WELKIN_NATIVE "Build only for this processor's SIMD target" OFF)
option(WELKIN_FUZZ "Build the fuzzer, which needs Clang" OFF)
set(WELKIN_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR 3.1 REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_library(B64_LIBRARY b64 REQUIRED)
find_library(OPENVDB_LIBRARY openvdb REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(erfa REQUIRED IMPORTED_TARGET erfa)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(stb REQUIRED stb)

# What all of our own code is compiled with.
add_library(welkin_flags INTERFACE)
target_include_directories(welkin_flags INTERFACE src)
target_compile_options(welkin_flags INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${WELKIN_WERROR}>:-Werror>
  # Fusing a * b + c at the compiler's whim would change the bytes between SIMD targets.
  -ffp-contract=off -fno-math-errno)
# Scalable vectors cannot be struct members. The x86 targets left out add nothing to a neighbour.
target_compile_definitions(welkin_flags INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
target_link_libraries(welkin_flags INTERFACE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::hwy)

if(WELKIN_SANITIZE)
  add_compile_options(-fsanitize=${WELKIN_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${WELKIN_SANITIZE})
  add_compile_definitions(WELKIN_SANITIZED _GLIBCXX_ASSERTIONS)
  set(WELKIN_NATIVE ON)  # Instrumenting the other targets takes minutes a file.
endif()
if(WELKIN_NATIVE)
  add_compile_options(-march=native -DHWY_COMPILE_ONLY_STATIC)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT WELKIN_NATIVE)
  # GCC otherwise spends a tenth of its time on these units collecting its own garbage.
  add_compile_options(--param=ggc-min-heapsize=786432)
endif()
if(WELKIN_FUZZ OR WELKIN_SANITIZE MATCHES thread)
  set(WELKIN_UNITY OFF)  # These give single sources their own flags.
endif()
include(scripts/cmake/units.cmake)

add_subdirectory(src)
if(WELKIN_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  add_subdirectory(scripts/package)
endif()

add_subdirectory(src/python)

if(WELKIN_TESTS AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  find_package(Catch2 QUIET)
  if(Catch2_FOUND)
    enable_testing()
    add_subdirectory(tests)
  else()
    message(STATUS "Catch2 was not found, so the tests are left out")
  endif()
endif()
