// Included ahead of each grammar's scanner, to keep two known mistakes from reaching memory that is not theirs.
#pragma once
#include <stdlib.h>

#include "tree_sitter/parser.h"

// YAML's and Ruby's write a few bytes past the size that they are told, so they are told less than there is.
#undef TREE_SITTER_SERIALIZATION_BUFFER_SIZE
#define TREE_SITTER_SERIALIZATION_BUFFER_SIZE 1000

// Swift's asks for none of its state, and then uses one.
#define calloc(count, size) calloc((count) > 0 ? (count) : 1, size)
