// Pieces become blocks: of whole lines, nested, and with no two siblings on one line.
#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/base/strings.h"
#include "core/outline/documents/surveyor.h"

namespace stet::outline {
namespace {

/// For each piece that ends the sections above it, the level from which it does: that of the next heading. Else 0.
std::vector<std::size_t> find_back_matter(std::vector<Piece>& pieces, std::string_view text) {
  using enum Piece::Role;
  enum class Below { Content, Heading, End };
  std::vector<std::size_t> ends_level(pieces.size());
  Below below = Below::End;
  bool above_back_matter = false;
  std::size_t next_level = 1;
  std::size_t next_begin = text.size();
  for (std::size_t i = pieces.size(); i-- > 0;) {
    Piece& piece = pieces[i];
    if (piece.depth > 0) continue;
    if (piece.kind == BlockKind::Section) {
      ends_level[i] = next_level = piece.level;
      below = Below::Heading;
      above_back_matter = false;
    } else if (piece.kind == BlockKind::Comment) {
      const Span gap{piece.span.end, std::max(piece.span.end, next_begin)};
      if (above_back_matter && is_one_break(gap.in(text))) ends_level[i] = next_level;
    } else if (piece.kind == BlockKind::BackMatter || (piece.role == Edge && below != Below::Content) ||
               ((piece.role == Trailer || piece.role == Anchor) && below == Below::End) ||
               (piece.role == Spacer && above_back_matter)) {
      piece.kind = BlockKind::BackMatter;
      ends_level[i] = next_level;
      if (below == Below::Content) below = Below::Heading;
      above_back_matter = true;
    } else if (piece.role != Spacer) {
      below = Below::Content;
      above_back_matter = false;
    }
    next_begin = piece.span.begin;
  }
  return ends_level;
}

class Layout {
 public:
  Layout(std::vector<Piece> pieces, Builder& builder)
      : builder_(builder), pieces_(std::move(pieces)), ends_level_(find_back_matter(pieces_, builder.text())) {}

  void run() {
    find_last_lines();
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      const LineRange all = lines_of(pieces_[i].span);
      const LineRange lines{all.first, std::min(all.last, last_lines_[i])};
      if (ends_level_[i] > 0) end_sections(ends_level_[i]);
      while (!open_.empty() && open_.back().end <= pieces_[i].span.begin) open_.pop_back();
      if (lines.first <= lines.last) place(pieces_[i], lines);
    }
  }

 private:
  struct Open {
    Place place;
    std::size_t end;
  };

  [[nodiscard]] LineRange lines_of(Span span) const { return builder_.index().lines_of(span); }

  /// A line goes to the first heading on it, or else to the first back matter, whatever stands before that.
  void find_last_lines() {
    const auto demote = [&](std::size_t i) {
      ends_level_[i] = 0;
      pieces_[i].kind = BlockKind::Paragraph;
    };
    for (std::size_t i = 0, taken = 0, holder = 0; i < pieces_.size(); ++i) {
      if (ends_level_[i] == 0) continue;
      const LineRange lines = lines_of(pieces_[i].span);
      if (lines.first <= taken) {
        const bool outranks = pieces_[i].kind == BlockKind::Section && pieces_[holder].kind == BlockKind::BackMatter;
        demote(outranks ? holder : i);
      }
      if (ends_level_[i] > 0) holder = i;
      taken = std::max(taken, lines.last);
    }
    last_lines_.resize(pieces_.size());
    for (std::size_t i = pieces_.size(), last = builder_.index().count(); i-- > 0;) {
      last_lines_[i] = last;
      if (ends_level_[i] > 0) last = lines_of(pieces_[i].span).first - 1;
    }
  }

  void end_sections(std::size_t level) {
    open_.clear();
    while (section_ && builder_.at(*section_).level >= level) section_ = builder_.at(*section_).parent;
  }

  void place(Piece& piece, LineRange lines) {
    const Place parent = open_.empty() ? section_ : open_.back().place;
    const LineRange head = lines_of(piece.head);
    const std::size_t head_line = std::clamp(head.first, lines.first, lines.last);
    Draft draft{.kind = piece.kind, .lines = lines, .head = {head_line, head_line}, .first_own_line = lines.first};
    if (piece.kind == BlockKind::Section) {
      if (piece.own_begin) draft.first_own_line = builder_.index().line_of(*piece.own_begin);
      draft.head.last = std::clamp(head.last, head_line, lines.last);
      draft.name = std::move(piece.title);
      draft.level = piece.level;
      const Span rest{piece.head.end, std::max(piece.head.end, builder_.index().span_of(draft.head).end)};
      if (!is_blank(rest.in(builder_.text()))) draft.head_end = piece.head.end;
      section_ = builder_.add(std::move(draft), parent);
      return;
    }
    Place place = parent;
    const auto sibling = last_children_.find(parent);
    if (sibling != last_children_.end() && builder_.at(sibling->second).lines.last >= lines.first) {
      place = sibling->second;
    } else if (open_.empty() || !parent || piece.kind != BlockKind::Paragraph || is_below_head(*parent, lines.first)) {
      place = builder_.add(std::move(draft), parent);
      if (place != parent) last_children_[parent] = *place;
    }
    builder_.extend(place, lines.last);
    open_.push_back({place, piece.span.end});
  }

  /// The text on a container's first line is the container itself.
  [[nodiscard]] bool is_below_head(std::size_t container, std::size_t line) const {
    const Block& block = builder_.at(container);
    return block.kind == BlockKind::FrontMatter || line > block.head_line;
  }

  Builder& builder_;
  std::vector<Piece> pieces_;
  std::vector<std::size_t> ends_level_;
  std::vector<std::size_t> last_lines_;
  std::vector<Open> open_;
  Place section_;
  std::unordered_map<Place, std::size_t> last_children_;
};

}  // namespace

void lay_out(Reading reading, Builder& builder) {
  builder.ranks = std::move(reading.ranks);
  Layout(std::move(reading.pieces), builder).run();
}

}  // namespace stet::outline
