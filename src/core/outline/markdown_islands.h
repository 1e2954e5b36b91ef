// What MDX, Obsidian and site generators take out of a page before its Markdown is read. A file's name does not tell
// its dialect, so all are read at once, and whatever needs a closer counts only if it has one.
//
//   1  <Steps>                 an island, and with 6 a pair; it holds a heading, so it is no block
//   2  ## Fetch
//   3  {% highlight sh %}      one island to line 5, of kind Fence
//   4  # no heading
//   5  {% endhighlight %}
//   6  </Steps>                an island, which ends the sections that began after line 1
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/outline/outline.h"
#include "core/text/lines.h"
#include "core/text/span.h"

namespace stet::outline {

/// Lines that are not Markdown: tags, an expression, an import, a comment, maths, or code between tags.
struct Island {
  BlockKind kind = BlockKind::Html;
  LineRange lines;
  Span span;                 ///< A comment or a formula may begin in the line above.
  bool interrupts = true;    ///< A lone tag does not: it may be a word in a paragraph.
  std::size_t encloses = 0;  ///< The last line of the block that it opens.
  std::size_t indents = 0;   ///< The last line of the JSX that it opens, where an indent does not make code.
  std::size_t ends = 0;      ///< It ends the sections that began after this line.
};

/// Tags that belong together: an opener, any `{% else %}`, and a closer.
struct TagPair {
  std::string key;
  std::vector<LineRange> tags;
};

enum class PairPart { Opener, Middle, Closer };
/// A tag without the rest of its pair.
struct LooseTag {
  std::string key;
  PairPart part = PairPart::Opener;
  auto operator<=>(const LooseTag&) const = default;
};

struct Islands {
  std::vector<Island> islands;  ///< In order, and disjoint.
  std::vector<TagPair> pairs;
  std::vector<LooseTag> loose;
  std::vector<Span> comments;  ///< What stands inside those islands that are comments.
};

[[nodiscard]] Islands find_islands(std::string_view text, const LineIndex& index);

}  // namespace stet::outline
