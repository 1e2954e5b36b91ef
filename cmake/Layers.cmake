add_library(stet_options INTERFACE)
target_include_directories(stet_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(stet_options SYSTEM INTERFACE ${fmt_HEADERS})
# Designated initialisers leave fields at their defaults on purpose.
target_compile_options(stet_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers -ffunction-sections
                       $<$<BOOL:${STET_WERROR}>:-Werror>)
# At -O2, g++ 12 gives these warnings falsely for std::string and std::optional.
target_compile_options(stet_options INTERFACE
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread>)
# clang warns of a deprecated call inside libstdc++ 12's own stable_sort.
target_compile_options(stet_options INTERFACE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

# Sources are grouped by folder. One that wraps a heavy library is named *_library.cpp and stays apart.
function(stet_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${STET_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    if(source MATCHES "_library\\.cpp$")
      set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    else()
      get_filename_component(folder ${source} DIRECTORY)
      file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

set(stet_common_headers
    <algorithm> <array> <chrono> <expected> <filesystem> <functional> <map> <memory> <mutex> <optional> <set> <span>
    <stop_token> <string> <unordered_map> <variant> <vector> <boost/describe.hpp> <boost/json/value.hpp> <fmt/format.h>)

function(stet_add_layer layer)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${layer}/*.cpp)
  add_library(stet_${layer} STATIC ${sources})
  target_link_libraries(stet_${layer} PUBLIC stet_options ${ARGN})
  stet_group_by_folder(stet_${layer} ${sources})
  if(STET_PCH AND layer STREQUAL "core")
    target_precompile_headers(stet_core PRIVATE ${stet_common_headers})
  elseif(STET_PCH)
    target_precompile_headers(stet_${layer} REUSE_FROM stet_core)
  endif()
endfunction()
