#include "infra/context/chunks.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/outline/outline.h"
#include "core/text/lines.h"

namespace stet::context {
namespace {

using outline::Block;
using outline::BlockKind;

/// About what a small embedding model reads.
constexpr std::size_t kLargestChunk = 1400;

bool stands_alone(const Block& block) {
  return block.kind == BlockKind::Section || block.kind == BlockKind::Function || block.kind == BlockKind::Method ||
         block.kind == BlockKind::Class || block.kind == BlockKind::Pattern;
}

class Chunker {
 public:
  Chunker(const outline::Language& language, std::string_view file, std::string_view text)
      : file_(file), text_(text), outline_(outline::Outline::coarse(language, text, kLargestChunk)), index_(text) {}

  std::vector<Chunk> run() && {
    add_blocks(outline_.children_of(nullptr));
    take(text_.size());
    close();
    return std::move(chunks_);
  }

 private:
  void add_blocks(const std::vector<const Block*>& blocks) {
    for (const Block* block : blocks) {
      take(block->span.begin);
      // A heading with no text of its own joins its first subsection.
      if (stands_alone(*block) && !holds_only_headings_) close();
      if (block->kind == BlockKind::Section) {
        const bool fresh = open_.empty() || holds_only_headings_;
        take(block->head.end);
        holds_only_headings_ = fresh;
        subject_ = block;
      } else if (stands_alone(*block)) {
        subject_ = block;
      }
      if (block->kind == BlockKind::Section || block->span.size() > kLargestChunk) {
        add_blocks(outline_.children_of(block));
      }
      take(block->span.end);
      if (stands_alone(*block)) close();
    }
  }

  /// Adds the text up to `end`: whole if it fits here or in a new chunk, and else line by line.
  void take(std::size_t end) {
    if (end <= open_.end) return;
    if (!is_blank(Span{open_.end, end}.in(text_))) {
      const bool too_large = end - open_.begin > kLargestChunk;
      if (too_large && !holds_only_headings_ && end - open_.end <= kLargestChunk) close();
      while (end - open_.begin > kLargestChunk + (holds_only_headings_ ? open_.size() : 0)) {
        open_.end = std::max(open_.end, break_before(open_.begin + kLargestChunk));
        close();
      }
      holds_only_headings_ = false;
    }
    open_.end = end;
  }

  [[nodiscard]] std::size_t break_before(std::size_t limit) const {
    const std::string_view room = Span{open_.begin, limit}.in(text_);
    for (const char gap : {'\n', ' '}) {
      if (const std::size_t at = room.rfind(gap); at != std::string_view::npos) return open_.begin + at + 1;
    }
    while (limit > open_.begin + 1 && is_continuation_byte(text_[limit])) --limit;
    return limit;
  }

  void close() {
    if (const std::string_view content = trim(open_.in(text_)); !content.empty()) {
      const LineRange lines = index_.lines_of(span_of(content, text_));
      const Span whole = index_.span_of(lines);
      const Span span{std::max(whole.begin, open_.begin), std::min(whole.end, open_.end)};
      const Block* named =
          subject_ != nullptr && subject_->span.overlaps(span) ? subject_ : outline_.named_around(span);
      chunks_.push_back({std::string(file_), named != nullptr ? shortened(outline_.path_of(*named), kLongestTitle) : "",
                         span, lines, std::string(span.in(text_))});
    }
    open_.begin = open_.end;
    holds_only_headings_ = false;
  }

  static constexpr std::size_t kLongestTitle = 300;

  std::string_view file_;
  std::string_view text_;
  outline::Outline outline_;
  LineIndex index_;
  Span open_;
  const Block* subject_ = nullptr;
  bool holds_only_headings_ = false;
  std::vector<Chunk> chunks_;
};

}  // namespace

std::vector<Chunk> chunks_of(const outline::Language& language, std::string_view file, std::string_view text) {
  return Chunker(language, file, text).run();
}

}  // namespace stet::context
