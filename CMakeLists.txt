cmake_minimum_required(VERSION 3.25)
project(pmusim VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

# The headers of SystemC, Boost and GoogleTest cost more to compile than the code that uses them.
option(CMAKE_UNITY_BUILD "Compile several files at a time" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

option(PMUSIM_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests" ON)

find_package(PkgConfig REQUIRED)
find_package(Boost 1.81 REQUIRED COMPONENTS context json program_options)
find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)
pkg_check_modules(Dwarf REQUIRED IMPORTED_TARGET libdw libelf)
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(Seccomp REQUIRED IMPORTED_TARGET libseccomp)
find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)
if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  enable_testing()
endif()

include(GNUInstallDirs)
include(harness/cmake/targets.cmake)

add_subdirectory(model)
add_subdirectory(harness)
