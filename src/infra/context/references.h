// Where a name is defined, overridden and used. It goes by the name and the outline, and knows no types.
#pragma once
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/enums.h"
#include "core/text/span.h"
#include "infra/context/tree.h"

namespace stet::context {

/// A line that has the name.
struct Reference {
  enum class Kind {
    Definition,
    Override,  ///< A member of a type that inherits from another that defines it.
    Use,
    Import,
    Mention,  ///< In a comment, a string or a document.
  };
  BOOST_DESCRIBE_NESTED_ENUM(Kind, Definition, Override, Use, Import, Mention)
  Kind kind = Kind::Use;
  std::string file;
  std::size_t line = 0;
  std::string text;       ///< The line, trimmed, shortened if long, and with its secrets starred out.
  std::string block;      ///< The name of the block that it defines, or else lies in. Empty at the top level.
  LineRange block_lines;  ///< Of that block, or else of the statement or paragraph.
};

struct References {
  std::vector<Reference> found;  ///< By kind, then by file and line.
  std::size_t more = 0;          ///< How many further lines have the name.
};

struct ReferenceFilter {
  std::size_t most = std::numeric_limits<std::size_t>::max();  ///< Past it, the likeliest definitions are kept.
  std::vector<std::string> within;                             ///< Globs. If there are any, only files that match one.
  std::vector<std::string> without;                            ///< Globs.
};

/// `name` is one word, or has its type in front, as in `Cache.get` or `Cache::get`, which leaves out what other types
/// define.
[[nodiscard]] Result<References> references(const Tree& tree, std::string_view name, const Run& run,
                                            const ReferenceFilter& filter = {});

}  // namespace stet::context
