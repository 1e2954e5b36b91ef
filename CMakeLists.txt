cmake_minimum_required(VERSION 3.25)
project(stet VERSION 0.1.0 LANGUAGES C CXX ASM)

# With these three off, only the `build` packages of scripts/packages are needed.
option(STET_TESTS "Build the unit tests" OFF)
option(STET_BENCH "Build the benchmarks" OFF)
option(STET_FUZZ "Build the fuzzers, which only the `fuzz` preset links" OFF)
option(STET_UNITY "Compile the files of a folder together: a faster full build, a slower rebuild" ON)
option(STET_PCH "Precompile the headers of the standard library, fmt and Boost" ON)
option(STET_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Ccache.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)
include(cmake/TreeSitter.cmake)
include(cmake/Embed.cmake)

stet_add_layer(core Boost::headers boost_url md4c utf8proc pcre2 sodium stemmer uchardet tree_sitter embedded_files)
stet_add_layer(infra stet_core sqlite3 yaml_cpp editorconfig Threads::Threads ${CMAKE_DL_LIBS})
stet_add_layer(jobs stet_infra)
stet_add_layer(frontends stet_jobs edit)
set_property(SOURCE src/core/base/version.cpp PROPERTY COMPILE_DEFINITIONS STET_VERSION="${PROJECT_VERSION}")
set_source_files_properties(src/core/base/version.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
# Otherwise the binary gets its own copy of `environ`, which glibc never fills once packaging/portable has linked it.
set_source_files_properties(src/infra/system/process.cpp PROPERTIES COMPILE_OPTIONS -fPIC SKIP_PRECOMPILE_HEADERS ON)

add_executable(stet src/main.cpp)
target_link_libraries(stet PRIVATE stet_frontends)
# Every shared library adds to the start-up time of each command.
target_link_options(stet PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections LINKER:--as-needed)
include(CheckLinkerFlag)
check_linker_flag(CXX LINKER:-z,pack-relative-relocs,--fatal-warnings STET_PACKS_RELOCATIONS)
target_link_options(stet PRIVATE $<$<BOOL:${STET_PACKS_RELOCATIONS}>:LINKER:-z,pack-relative-relocs>)

# For packaging/portable.
add_library(old_glibc STATIC EXCLUDE_FROM_ALL packaging/old_glibc.cpp)

if(STET_TESTS)
  enable_testing()
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
if(STET_BENCH)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
if(STET_FUZZ)
  add_subdirectory(fuzz EXCLUDE_FROM_ALL)
endif()
