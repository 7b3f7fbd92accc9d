cmake_minimum_required(VERSION 3.18...4.0)
project(pyrandis VERSION 0.3.0 LANGUAGES CXX)

option(PYRANDIS_PYTHON "Build the Python extension, as pip does" OFF)
option(PYRANDIS_BENCH "Build the benchmarks" OFF)

# There are no modules, and the scan needs a tool that clang is often installed without.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(Threads REQUIRED)

add_library(pyrandis INTERFACE)
add_library(pyrandis::pyrandis ALIAS pyrandis)
target_include_directories(pyrandis INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include> $<INSTALL_INTERFACE:include>)
target_compile_features(pyrandis INTERFACE cxx_std_20)
target_link_libraries(pyrandis INTERFACE Threads::Threads)
# A fused multiply-add rounds differently, and a seed must give one result on every processor.
target_compile_options(pyrandis INTERFACE
  $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
# The templates overflow MSVC's default object format, and it warns of each attribute for GCC.
target_compile_options(pyrandis INTERFACE "$<$<CXX_COMPILER_ID:MSVC>:/bigobj;/utf-8;/wd5030>")
target_compile_definitions(pyrandis INTERFACE $<$<PLATFORM_ID:Windows>:NOMINMAX>)

# For the targets built here, not for those of users.
add_compile_options("$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wall;-Wextra;-Wpedantic>")

if(SKBUILD OR PYRANDIS_PYTHON)
  set(PYBIND11_FINDPYTHON ON)
  find_package(pybind11 CONFIG REQUIRED)
  file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cpp)
  set(stamp ${PROJECT_BINARY_DIR}/stamp.cpp)
  add_custom_target(stamp BYPRODUCTS ${stamp} COMMAND ${CMAKE_COMMAND}
    -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${stamp} -P ${PROJECT_SOURCE_DIR}/cmake/stamp.cmake)
  pybind11_add_module(_core NO_EXTRAS ${binding_sources} ${stamp})
  target_link_libraries(_core PRIVATE pyrandis)
  # Each translation unit pays for pybind11, and the four named below would each compile the solver.
  # The proofs stand apart, so that they are compiled beside it and not after an edit to a heuristic.
  set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${binding_sources} PROPERTIES UNITY_GROUP rest)
  set_source_files_properties(bindings/search.cpp bindings/expansion.cpp bindings/listing.cpp
    bindings/test_hooks.cpp PROPERTIES UNITY_GROUP solver)
  set_source_files_properties(bindings/proofs.cpp PROPERTIES UNITY_GROUP proofs)
  set_source_files_properties(bindings/counting.cpp PROPERTIES UNITY_GROUP counting)
  install(TARGETS _core DESTINATION pyrandis)
endif()

if(NOT SKBUILD)
  include(CMakePackageConfigHelpers)
  set(config_dir share/cmake/pyrandis)
  file(WRITE ${PROJECT_BINARY_DIR}/pyrandisConfig.cmake [[
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/pyrandisTargets.cmake")
]])
  write_basic_package_version_file(pyrandisConfigVersion.cmake
    COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
  install(DIRECTORY cpp/include/ DESTINATION include)
  install(TARGETS pyrandis EXPORT pyrandisTargets)
  install(EXPORT pyrandisTargets NAMESPACE pyrandis:: DESTINATION ${config_dir})
  install(FILES ${PROJECT_BINARY_DIR}/pyrandisConfig.cmake
    ${PROJECT_BINARY_DIR}/pyrandisConfigVersion.cmake DESTINATION ${config_dir})
endif()

if(PYRANDIS_BENCH)
  file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
  foreach(source IN LISTS bench_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(bench_${name} ${source})
    target_link_libraries(bench_${name} PRIVATE pyrandis)
  endforeach()
endif()
