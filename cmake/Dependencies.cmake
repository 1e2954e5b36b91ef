find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG)
# Only its headers: Debian has no archive of fmt, so core/base/fmt_library.cpp compiles it once.
find_path(fmt_HEADERS fmt/format-inl.h REQUIRED)

# Prefers the archive: the binary then starts faster and needs fewer packages.
function(stet_import target library)
  find_library(${target}_LIBRARY NAMES lib${library}.a ${library} REQUIRED)
  add_library(${target} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${${target}_LIBRARY})
endfunction()

stet_import(boost_url boost_url)
stet_import(md4c md4c)
stet_import(utf8proc utf8proc)
stet_import(pcre2 pcre2-8)
stet_import(sodium sodium)
stet_import(stemmer stemmer)
stet_import(uchardet uchardet)
stet_import(editorconfig editorconfig)
target_link_libraries(editorconfig INTERFACE pcre2)
stet_import(sqlite3 sqlite3)
stet_import(yaml_cpp yaml-cpp)
