// The blocks of a text.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/outline/language.h"
#include "core/outline/outline.h"
#include "frontends/operations/fields.h"

namespace stet::operations {

struct Block {
  std::string id;
  std::string kind;
  std::string name;
  std::string header;
  std::size_t level = 0;
  std::string title;
  std::optional<std::string> parent;
  std::size_t start_line = 0;
  std::size_t end_line = 0;
  static constexpr auto kFields = std::to_array<FieldNote>({{"parent", "The id of the block around it."}});
};
BOOST_DESCRIBE_STRUCT(Block, (), (id, kind, name, header, level, title, parent, start_line, end_line))

struct Outline {
  std::string language;
  std::vector<Block> blocks;
};
BOOST_DESCRIBE_STRUCT(Outline, (), (language, blocks))

[[nodiscard]] Outline outline_of(const outline::Language& language, const outline::Outline& outline);

}  // namespace stet::operations
