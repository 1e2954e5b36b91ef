// The lines that define or use a name.
#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "frontends/operations/fields.h"
#include "infra/context/references.h"

namespace stet::operations {

struct Reference {
  context::Reference::Kind kind = context::Reference::Kind::Use;
  std::string file;
  std::size_t line = 0;
  std::string text;
  std::string block;
  std::size_t start_line = 0;
  std::size_t end_line = 0;
  static constexpr auto kFields = std::to_array<FieldNote>({
      {"block", "The block that the line defines, or else lies in. `startLine` and `endLine` are its lines."},
  });
};
BOOST_DESCRIBE_STRUCT(Reference, (), (kind, file, line, text, block, start_line, end_line))

struct References {
  std::vector<Reference> references;
  std::size_t left_out = 0;
  std::string text;
  static constexpr auto kFields = std::to_array<FieldNote>({{"left_out", "How many lines are past the limit."}});

  [[nodiscard]] std::string as_text() const { return text; }
};
BOOST_DESCRIBE_STRUCT(References, (), (references, left_out))

[[nodiscard]] References references_of(const context::References& all);

}  // namespace stet::operations
