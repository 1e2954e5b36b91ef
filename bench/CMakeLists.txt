# Each bench/NAME.cpp is the program bench_NAME.
find_package(benchmark REQUIRED)
find_library(edlib_LIBRARY edlib REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE stet_core benchmark::benchmark ${edlib_LIBRARY})
endforeach()
