#include "core/outline/markdown_islands.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/front_matter.h"
#include "core/outline/markdown_lines.h"
#include "core/outline/words.h"
#include "core/text/code_fence.h"
#include "core/text/dialects.h"

namespace stet::outline {
namespace {

/// What a pair of tags makes of the text between them.
enum class Enclosure {
  Verbatim,   ///< It is not Markdown.
  Aside,      ///< One block, in which a heading opens no section, as in a quote.
  Wrapper,    ///< One block, unless it holds headings. Their sections end inside it.
  Component,  ///< A Wrapper whose text may be indented.
  Unseen,     ///< Nothing, but the tags still need each other.
};

struct PairRole {
  std::string key;
  PairPart part;
  Enclosure enclosure;
};

bool holds_code(const MarkupTag& tag) {
  constexpr std::string_view kNames = "highlight code codeblock mermaid math katex comment";
  return is_among(tag.name, kNames) || tag.attributes.starts_with("lang=") || tag.attributes.contains(" lang=");
}

std::optional<PairRole> role_of(const MarkupTag& tag) {
  using enum MarkupTag::Syntax;
  if (tag.role == MarkupTag::Role::Alone) return std::nullopt;
  const PairPart part = tag.role == MarkupTag::Role::Opens ? PairPart::Opener : PairPart::Closer;
  const std::string name(tag.name);
  if (tag.is_component()) return PairRole{"<" + name, part, Enclosure::Component};
  if (tag.syntax == Element) {
    if (!is_among(name, "details summary div section aside")) return std::nullopt;
    return PairRole{"<" + name, part, Enclosure::Unseen};
  }
  if (tag.syntax == MarkdownShortcode) return PairRole{"{{" + name, part, Enclosure::Wrapper};
  if (tag.syntax == Liquid) {
    // Control flow always nests, and `{% endif %}` closes `{% ifversion %}`, so it all has one key.
    if (is_among(name, "else elsif elif when")) return PairRole{"{%", PairPart::Middle, Enclosure::Wrapper};
    if (is_among(name, "if ifversion unless case for block with")) return PairRole{"{%", part, Enclosure::Wrapper};
    if (name == "raw") return PairRole{"{%raw", part, Enclosure::Unseen};
  }
  return PairRole{(tag.syntax == Liquid ? "{%" : "{{") + name, part,
                  holds_code(tag) ? Enclosure::Verbatim : Enclosure::Aside};
}

bool starts_module_code(std::string_view line) {
  if (!line.starts_with("import ") && !line.starts_with("export ")) return false;
  static const Regex kStatement(R"(^import +(['"{*]|type +\{|[\w$]+ *(, *[{*]|from +['"]))|)"
                                R"(^export +([{*]|(default|const|let|var|class|function|async)\b))");
  return kStatement.search(line).has_value();
}

class IslandFinder {
 public:
  IslandFinder(std::string_view text, const LineIndex& index)
      : text_(text), index_(index), spare_(kSpareReadings * text.size() + kSpareBytes) {}

  Islands run() && {
    const std::size_t front_end = front_matter_end(text_);
    for (number_ = front_end == 0 ? 1 : index_.line_of(front_end - 1) + 1; number_ <= index_.count(); ++number_) {
      read_line(line(number_));
    }
    for (const auto& [key, stack] : open_) {
      for (const Open& open : stack) {
        found_.loose.push_back({key, PairPart::Opener});
        found_.loose.insert(found_.loose.end(), open.tags.size() - 1, {key, PairPart::Middle});
      }
    }
    return std::move(found_);
  }

 private:
  static constexpr std::size_t kReach = 1000;
  /// Searches for a far closer stop once those in vain have read the text this often, so that time stays linear.
  static constexpr std::size_t kSpareReadings = 16;
  static constexpr std::size_t kSpareBytes = std::size_t{1} << 20;

  struct Seen {
    LineRange lines;
    std::optional<std::size_t> island;
  };
  struct Open {
    Enclosure enclosure;
    std::size_t headings_before;
    std::vector<Seen> tags;
  };

  void read_line(std::string_view whole) {
    const std::string_view content = without_container_marks(whole);
    const std::size_t column = whole.size() - content.size();
    const auto fence = content.starts_with('`') || content.starts_with('~') ? fence_line(content) : std::nullopt;
    if (fence_) {
      if (fence && fence->closes(*fence_) && column < fence_column_ + 4) fence_.reset();
      return;
    }
    const bool starts_block = std::exchange(after_block_, true);
    if (content.empty()) return;
    if (fence) {
      fence_ = fence;
      fence_column_ = column;
      return;
    }
    const std::size_t at = span_of(content, text_).begin;
    if (starts_block && column == 0 && starts_module_code(content)) return read_module_code(at);
    if (read_divider(content) || read_tag_lines(at, starts_block)) return;
    after_block_ = read_atx_heading(content) || (!starts_block && setext_level(content) > 0);
    if (after_block_ && column < 4) ++headings_;
    read_within_line(at, true);
  }

  /// One statement. It ends at a blank line, but not inside its brackets.
  void read_module_code(std::size_t begin) {
    std::size_t end = begin;
    for (; end < text_.size(); ++end) {
      if (std::string_view("([{").contains(text_[end])) {
        end += std::max<std::size_t>(far(end, bracketed_script_size), 1) - 1;
      } else if (text_[end] == '\n') {
        const std::string_view next = line_around(text_, end + 1).in(text_);
        if (is_blank(next) || next.starts_with('#') || next.starts_with('<') || starts_module_code(next)) break;
      }
    }
    add_island(text_[begin] == 'i' ? BlockKind::Import : BlockKind::Statement, {begin, end});
  }

  /// `:::note` or `/// note`, and the bare run that closes it.
  bool read_divider(std::string_view content) {
    if (!content.starts_with(":::") && !content.starts_with("///")) return false;
    const PairPart part = is_blank(content.substr(run_of(content[0], content))) ? PairPart::Closer : PairPart::Opener;
    add_island(BlockKind::Html, span_of(content, text_)).interrupts = false;
    take({std::string(1, content[0]), part, Enclosure::Aside}, {{number_, number_}, found_.islands.size() - 1});
    return true;
  }

  /// A line of tags, expressions and comments, any of which may run on over more lines.
  bool read_tag_lines(std::size_t begin, bool starts_block) {
    if (text_[begin] != '<' && text_[begin] != '{') return false;
    std::vector<std::pair<PairRole, Span>> tags;
    std::vector<Span> comments;
    std::size_t pieces = 0;
    bool is_dialect = false;
    bool is_code = false;
    const std::size_t first_end = end_of_line(number_);
    std::size_t at = begin;
    for (; at < text_.size() && !is_space(text_[at]); ++pieces) {
      std::size_t size = 0;
      if (const auto tag = tag_at(at)) {
        size = tag->size;
        is_dialect = is_dialect || tag->syntax != MarkupTag::Syntax::Element || tag->is_component();
        const auto role = role_of(*tag);
        const bool is_verbatim = role && role->enclosure == Enclosure::Verbatim && role->part == PairPart::Opener;
        if (const auto closer = is_verbatim ? closer_of(*tag, at + size) : std::nullopt) {
          if (tag->name == "comment") comments.push_back({at + size, closer->begin});
          is_code = is_code || (tag->name != "comment" && closer->end > first_end);
          size = closer->end - at;
        } else if (role) {
          tags.emplace_back(*role, Span{at, at + size});
        }
      } else if (text_.substr(at).starts_with("{/*")) {
        const auto inside = far(at, read_dialect_comment);
        if (inside) comments.push_back({at + inside->begin, at + inside->end});
        size = inside ? inside->end + inside->begin : 0;
        is_dialect = true;
      } else if (text_[at] == '{' && (is_dialect || starts_block)) {
        size = far(at, bracketed_script_size);
        is_dialect = is_dialect || at + size > first_end;
      }
      if (size == 0) break;
      at += size;
      at += indent_of(text_.substr(at)).size();
    }
    const bool is_one_line = at <= first_end;
    if (!is_dialect || (is_one_line && at < first_end)) return false;
    const bool is_comment = comments.size() == pieces;
    add_island(is_code ? BlockKind::Fence : (is_comment ? BlockKind::Comment : BlockKind::Html), {begin, at})
        .interrupts = !is_one_line || is_comment;
    found_.comments.insert(found_.comments.end(), comments.begin(), comments.end());
    const Seen seen{found_.islands.back().lines, found_.islands.size() - 1};
    for (auto& [role, span] : tags) take(std::move(role), seen);
    read_within_line(at, false);
    return true;
  }

  /// Tags among words, and the start of a comment or a formula that goes on below.
  void read_within_line(std::size_t from, bool may_run_on) {
    const std::size_t end = end_of_line(number_);
    for (std::size_t at = from; at < end; ++at) {
      const char c = text_[at];
      if (c != '`' && c != '\\' && c != '<' && c != '{' && c != '$' && c != '%') continue;
      const std::string_view rest = Span{at, end}.in(text_);
      if (c == '\\') {
        ++at;
      } else if (c == '`') {
        const std::string_view run = rest.substr(0, run_of('`', rest));
        const std::size_t close = rest.substr(0, kReach).find(run, run.size());
        at += (close == std::string_view::npos ? 0 : close) + run.size() - 1;
      } else if (rest.starts_with("<!--")) {
        const std::size_t close = rest.find("-->");
        if (close == std::string_view::npos) return pass_html_comment(at, may_run_on && at == from);
        at += close;
      } else if (rest.starts_with("$$") || rest.starts_with("%%")) {
        const std::size_t close = rest.find(rest.substr(0, 2), 2);
        const bool is_all = at == from && close != std::string_view::npos && is_blank(rest.substr(close + 2));
        const bool may_be_island = may_run_on && (close == std::string_view::npos || is_all);
        if (may_be_island && (c == '$' ? !is_all && read_formula(at, from) : read_comment(at, from))) return;
        at += close == std::string_view::npos ? 1 : close + 1;
      } else if (const auto tag = read_markup_tag(text_.substr(at, kReach))) {
        if (auto role = role_of(*tag)) take(std::move(*role), {index_.lines_of({at, at + tag->size})});
        at += tag->size - 1;
      }
    }
  }

  void pass_html_comment(std::size_t at, bool opens_line) {
    if (!opens_line) return;
    const std::size_t close = text_.find("-->", at);
    number_ = close == std::string_view::npos ? index_.count() : index_.line_of(close);
  }

  /// As in TeX, it holds no blank line.
  bool read_formula(std::size_t at, std::size_t line_begin) {
    for (std::size_t number = number_ + 1; number <= index_.count(); ++number) {
      const std::string_view whole = trim_end(line(number));
      if (without_container_marks(whole).empty() && !whole.ends_with('+') && !whole.ends_with('-')) break;
      const std::size_t close = whole.find("$$");
      if (close == std::string_view::npos) continue;
      if (close + 2 < whole.size() && !without_container_marks(whole.substr(0, close)).empty()) break;
      add_island(BlockKind::Fence, {at, end_of_line(number)}, at > line_begin);
      return true;
    }
    return false;
  }

  /// `%%` is also a percent sign to printf and a comment to Mermaid, so its closer must end a line, and one that
  /// begins among words may hide no heading or fence.
  bool read_comment(std::size_t at, std::size_t line_begin) {
    const bool is_among_words = at > line_begin;
    const auto found = is_among_words && !is_space(text_[at - 1]) ? std::nullopt : far(at, read_dialect_comment);
    if (!found) return false;
    const Span inside{at + found->begin, at + found->end};
    const Span span{at, inside.end + 2};
    if (!is_blank(Span{span.end, end_of_line(index_.line_of(inside.end))}.in(text_))) return false;
    if (is_among_words && (inside.in(text_).contains("\n#") || inside.in(text_).contains("```"))) return false;
    add_island(BlockKind::Comment, span, is_among_words);
    found_.comments.push_back(inside);
    return true;
  }

  std::optional<MarkupTag> tag_at(std::size_t at) {
    const std::string_view near = text_.substr(at, kReach);
    if (auto tag = read_markup_tag(near)) return tag;
    // A component's properties may hold whole programs.
    return near.size() > 1 && near[0] == '<' && is_upper(near[1]) ? far(at, read_markup_tag) : std::nullopt;
  }

  /// Nothing if another of the name opens first: then this one stands alone.
  std::optional<Span> closer_of(const MarkupTag& opener, std::size_t from) {
    if (spare_ == 0) return std::nullopt;
    std::size_t at = text_.find('{', from);
    for (; at < text_.size(); at = text_.find('{', at + 1)) {
      const auto tag = read_markup_tag(text_.substr(at, kReach));
      if (!tag || tag->syntax != opener.syntax || tag->name != opener.name) continue;
      if (tag->role == MarkupTag::Role::Closes) return Span{at, at + tag->size};
      break;
    }
    spend(std::min(at, text_.size()) - from);
    return std::nullopt;
  }

  /// Lets `read` see all the rest of the text.
  template <class Result>
  Result far(std::size_t at, Result (*read)(std::string_view)) {
    const Result result = read(text_.substr(at, spare_ == 0 ? kReach : std::string_view::npos));
    if (!result) spend(text_.size() - at);
    return result;
  }
  void spend(std::size_t bytes) { spare_ -= std::min(spare_, bytes); }

  /// Moves on to its last line.
  Island& add_island(BlockKind kind, Span span, bool begins_below = false) {
    LineRange lines{number_, std::min(index_.line_of(span.end - 1), index_.count())};
    while (begins_below && (lines.first == number_ || is_blank(line(lines.first)))) ++lines.first;
    number_ = lines.last;
    after_block_ = true;
    return found_.islands.emplace_back(Island{kind, lines, {span.begin, end_of_line(lines.last)}});
  }

  void take(PairRole role, Seen seen) {
    std::vector<Open>& stack = open_[role.key];
    if (role.part == PairPart::Opener) return stack.push_back({role.enclosure, headings_, {seen}});
    if (stack.empty()) return found_.loose.push_back({std::move(role.key), role.part});
    stack.back().tags.push_back(seen);
    if (role.part == PairPart::Middle) return;
    if (stack.back().tags.front().lines != seen.lines) close_pair(std::move(role.key), stack.back());
    stack.pop_back();
  }

  void close_pair(std::string key, const Open& open) {
    const std::size_t first = open.tags.front().lines.first;
    const std::size_t last = open.tags.back().lines.last;
    const bool wraps = open.enclosure == Enclosure::Wrapper || open.enclosure == Enclosure::Component;
    const bool has_sections = wraps && headings_ > open.headings_before;
    TagPair& pair = found_.pairs.emplace_back(TagPair{std::move(key)});
    for (const Seen& seen : open.tags) {
      pair.tags.push_back(seen.lines);
      if (!seen.island) continue;
      Island& island = found_.islands[*seen.island];
      island.interrupts = true;
      if (pair.tags.size() > 1) {
        if (has_sections && (island.ends == 0 || first < island.ends)) island.ends = first;
      } else if (open.enclosure != Enclosure::Unseen) {
        if (!has_sections) island.encloses = last;
        if (open.enclosure == Enclosure::Component) island.indents = last;
      }
    }
  }

  [[nodiscard]] std::string_view line(std::size_t number) const {
    return without_ending(index_.span_of({number, number}).in(text_));
  }
  [[nodiscard]] std::size_t end_of_line(std::size_t number) const { return span_of(line(number), text_).end; }

  std::string_view text_;
  const LineIndex& index_;
  std::size_t spare_;
  std::size_t number_ = 0;
  bool after_block_ = true;
  std::optional<FenceLine> fence_;
  std::size_t fence_column_ = 0;
  std::size_t headings_ = 0;
  std::map<std::string, std::vector<Open>> open_;
  Islands found_;
};

}  // namespace

Islands find_islands(std::string_view text, const LineIndex& index) { return IslandFinder(text, index).run(); }

}  // namespace stet::outline
