// The passages that a search found.
#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "frontends/operations/fields.h"
#include "infra/context/search.h"

namespace stet::operations {

struct Hit {
  std::string file;
  std::size_t start_line = 0;
  std::size_t end_line = 0;
  double score = 0;
  std::string title;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Hit, (), (file, start_line, end_line, score, title, text))

struct Hits {
  std::vector<Hit> hits;
};
BOOST_DESCRIBE_STRUCT(Hits, (), (hits))

[[nodiscard]] Hits hits_of(const std::vector<context::Hit>& hits);

}  // namespace stet::operations
