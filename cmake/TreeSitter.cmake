# Debian's tree-sitter is too old for these grammars, so the runtime and the grammars come from npm.
set(modules ${PROJECT_SOURCE_DIR}/node_modules)
set(runtime ${modules}/tree-sitter/vendor/tree-sitter/lib)
if(NOT EXISTS ${runtime}/src/lib.c)
  message(FATAL_ERROR "The tree-sitter sources are missing. Run `make`, or `npm ci --omit=dev`.")
endif()

add_library(tree_sitter STATIC ${runtime}/src/lib.c)
target_include_directories(tree_sitter SYSTEM PUBLIC ${runtime}/include)
target_compile_options(tree_sitter PRIVATE -std=gnu11 -O2 -g0 -w -fno-sanitize=all)
set_property(SOURCE ${runtime}/src/lib.c PROPERTY INCLUDE_DIRECTORIES ${runtime}/src)

set(grammars bash c c-sharp cpp css go html java javascript json php/php python ruby rust swift typescript/tsx typescript/typescript)
list(TRANSFORM grammars PREPEND tree-sitter-)
foreach(grammar kotlin toml yaml)
  list(APPEND grammars @tree-sitter-grammars/tree-sitter-${grammar})
endforeach()

# The time goes into reading the tables, so a lower -O saves next to nothing.
foreach(grammar IN LISTS grammars)
  set(folder ${modules}/${grammar}/src)
  if(NOT EXISTS ${folder}/parser.c)
    message(FATAL_ERROR "The grammar ${grammar} is missing. Run `make`, or `npm ci --omit=dev`.")
  endif()
  file(GLOB sources ${folder}/parser.c ${folder}/scanner.c)
  target_sources(tree_sitter PRIVATE ${sources})
  set_property(SOURCE ${sources} PROPERTY INCLUDE_DIRECTORIES ${folder})
  # A scanner's assertion that fails on odd text would end the program.
  set_property(SOURCE ${folder}/scanner.c PROPERTY COMPILE_OPTIONS -DNDEBUG -include${CMAKE_CURRENT_LIST_DIR}/scanner_prelude.h)
endforeach()
