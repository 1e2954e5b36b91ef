#include "core/outline/prose.h"

#include <md4c.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <utility>

#include "core/base/strings.h"
#include "core/outline/front_matter.h"
#include "core/outline/markdown.h"
#include "core/text/dialects.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

/// Finds what Markdown leaves as text though no one reads it as prose: bare URLs, math, and the dialects' tags and
/// marks. md4c's own math would take "$5 or $10" for a formula.
class NotationFinder {
 public:
  NotationFinder(std::string_view text, Span block) : text_(text.substr(0, block.end)), floor_(block.begin) {}

  /// The first that has its sign in `range`. It may reach past either end.
  std::optional<Span> first_in(Span range) {
    for (std::size_t at = range.begin; at < range.end; ++at) {
      if (const auto found = at_sign(at)) {
        floor_ = found->end;
        return found;
      }
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t kLongestNotation = 2000;

  [[nodiscard]] std::optional<Span> at_sign(std::size_t at) const {
    const auto next = [&] { return at + 1 < text_.size() ? text_[at + 1] : ' '; };
    const auto previous = [&] { return at > 0 ? text_[at - 1] : ' '; };
    switch (text_[at]) {
      case ':':
        return text_.substr(at).starts_with("://") ? address_around(at) : std::nullopt;
      case '.':
        return text_.substr(0, at).ends_with("www") && is_alnum(next()) ? address_around(at) : std::nullopt;
      case '@':
        return is_alnum(previous()) && is_alnum(next()) ? address_around(at) : std::nullopt;
      case '$':
        if (previous() == '\\') return std::nullopt;
        return next() == '$' ? closed_by(at, "$$") : inline_math(at);
      case '(':
        return previous() == '\\' ? closed_by(at - 1, "\\)") : std::nullopt;
      case '[':
        return previous() == '\\' ? closed_by(at - 1, "\\]") : sized(at, footnote_mark_size);
      case '^':
        return is_space(previous()) ? sized(at, block_id_size) : std::nullopt;
      case '<':
        return tag(at);
      case '%':
        return is_alnum(previous()) ? std::nullopt : comment(at);
      case '{':
        if (next() == '/') return comment(at);
        if (next() == '%') return tag(at);
        return next() == '{' ? closed_by(at, "}}") : sized(at, bracketed_script_size);
      default:
        return std::nullopt;
    }
  }

  [[nodiscard]] std::optional<Span> sized(std::size_t at, std::size_t (*size_of)(std::string_view)) const {
    const std::size_t size = size_of(text_.substr(at, kLongestNotation));
    return size == 0 ? std::nullopt : std::optional(Span{at, at + size});
  }

  [[nodiscard]] std::optional<Span> tag(std::size_t at) const {
    const auto found = read_markup_tag(text_.substr(at, kLongestNotation));
    return found ? std::optional(Span{at, at + found->size}) : std::nullopt;
  }

  [[nodiscard]] std::optional<Span> comment(std::size_t at) const {
    const auto inside = read_dialect_comment(text_.substr(at, kLongestNotation));
    return inside ? std::optional(Span{at, at + inside->end + inside->begin}) : std::nullopt;
  }

  [[nodiscard]] std::optional<Span> address_around(std::size_t at) const {
    Span span{at, at + 1};
    const auto in_name = [](char c) { return is_alnum(c) || std::string_view("._+-").contains(c); };
    while (span.begin > floor_ && in_name(text_[span.begin - 1])) --span.begin;
    while (span.end < text_.size() && !is_space(text_[span.end])) ++span.end;
    while (span.end > at + 1 && std::string_view(".,;:!?)\"'").contains(text_[span.end - 1])) --span.end;
    return span;
  }

  [[nodiscard]] std::optional<Span> closed_by(std::size_t at, std::string_view closer) const {
    const std::size_t found = text_.substr(at, kLongestNotation).find(closer, 2);
    if (found == std::string_view::npos) return std::nullopt;
    return Span{at, at + found + closer.size()};
  }

  /// Pandoc's rule: no space inside either dollar sign, and no digit after the second.
  [[nodiscard]] std::optional<Span> inline_math(std::size_t at) const {
    const auto span = closed_by(at, "$");
    if (!span || is_space(text_[at + 1]) || is_space(text_[span->end - 2])) return std::nullopt;
    return span->end < text_.size() && is_digit(text_[span->end]) ? std::nullopt : span;
  }

  std::string_view text_;
  std::size_t floor_;
};

void cut_out_notation(std::string_view text, ProseBlock& block, std::vector<Span>& comments) {
  NotationFinder finder(text, block.span);
  std::vector<ProseRun> runs;
  std::size_t done = 0;
  for (ProseRun run : block.runs) {
    if (run.span.end <= done) continue;
    run.span.begin = std::max(run.span.begin, done);
    while (run.kind != ProseRun::Kind::Opaque && run.span.begin < run.span.end) {
      const auto notation = finder.first_in(run.span);
      if (!notation) break;
      if (notation->begin > run.span.begin) {
        runs.push_back({run.kind, {run.span.begin, notation->begin}, run.after_break, run.emphasised});
      }
      if (const auto inside = read_dialect_comment(notation->in(text))) {
        comments.push_back({notation->begin + inside->begin, notation->begin + inside->end});
      }
      done = notation->end;
      runs.push_back({ProseRun::Kind::Opaque, {std::max(notation->begin, run.span.begin), done}});
      run.span.begin = done;
      run.after_break = false;
    }
    if (run.span.begin < run.span.end) runs.push_back(run);
  }
  block.runs = std::move(runs);
}

/// Gathers md4c's callbacks. An offset is a callback's pointer less the text's.
class ProseCollector {
 public:
  explicit ProseCollector(std::string_view text) : text_(text) {}

  void on_block(MD_BLOCKTYPE type, bool entering) {
    finish_block();
    const int step = entering ? 1 : -1;
    if (type == MD_BLOCK_QUOTE) quotes_ += step;
    if (type == MD_BLOCK_LI) items_ += step;
    in_code_block_ = entering && type == MD_BLOCK_CODE;
    in_code_tag_ = false;
    block_.quoted = quotes_ > 0;
    block_.kind = items_ > 0 ? ProseBlock::Kind::ListItem : ProseBlock::Kind::Paragraph;
    if (entering && type == MD_BLOCK_H) block_.kind = ProseBlock::Kind::Heading;
    if (entering && (type == MD_BLOCK_TD || type == MD_BLOCK_TH)) block_.kind = ProseBlock::Kind::TableCell;
  }

  void on_span(MD_SPANTYPE type, int step) {
    if (type == MD_SPAN_EM) emphases_ += step;
    if (type == MD_SPAN_A) links_ += step;
    if (type == MD_SPAN_IMG || type == MD_SPAN_DEL || type == MD_SPAN_WIKILINK) unread_ += step;
  }

  void on_text(MD_TEXTTYPE type, std::string_view piece) {
    if (in_code_block_) return;
    const std::less_equal<const char*> not_after;
    const bool in_text = not_after(text_.data(), piece.data()) && not_after(piece.end(), text_.end());
    if (!in_text || type == MD_TEXT_BR || type == MD_TEXT_SOFTBR || (type == MD_TEXT_ENTITY && piece == "&nbsp;")) {
      after_break_ = true;
    } else if (type == MD_TEXT_HTML) {
      on_html(piece);
    } else if (type != MD_TEXT_NORMAL || unread_ > 0 || in_code_tag_) {
      add_run(ProseRun::Kind::Opaque, span_of(piece, text_));
    } else {
      add_run(links_ > 0 ? ProseRun::Kind::Link : ProseRun::Kind::Text, span_of(piece, text_));
    }
  }

  Prose take() {
    finish_block();
    return std::move(prose_);
  }

 private:
  void on_html(std::string_view piece) {
    for (const std::string_view tag : {"code", "kbd", "samp", "tt", "var"}) {
      if (piece.starts_with('<') && piece.substr(1).starts_with(tag)) in_code_tag_ = true;
      if (piece.starts_with("</") && piece.substr(2).starts_with(tag)) in_code_tag_ = false;
    }
    after_break_ = after_break_ || piece.starts_with("<br");
    const std::size_t base = span_of(piece, text_).begin;
    for (std::size_t at = 0;;) {
      const std::string_view sign = comment_begin_ ? "-->" : "<!--";
      const std::size_t found = piece.find(sign, at);
      if (found == std::string_view::npos) return;
      at = found + sign.size();
      if (comment_begin_) prose_.comments.push_back({*comment_begin_, base + found});
      comment_begin_ = comment_begin_ ? std::nullopt : std::optional(base + at);
    }
  }

  void add_run(ProseRun::Kind kind, Span span) {
    ProseRun* last = block_.runs.empty() ? nullptr : &block_.runs.back();
    if (span.empty() || (last && span.begin < last->span.end)) return;
    if (last && last->span.end == span.begin && last->kind == kind) {
      last->span.end = span.end;
    } else {
      block_.runs.push_back({kind, span, after_break_, emphases_ > 0});
    }
    after_break_ = false;
  }

  void finish_block() {
    comment_begin_.reset();
    after_break_ = false;
    if (block_.runs.empty()) return;
    block_.span = {block_.runs.front().span.begin, block_.runs.back().span.end};
    cut_out_notation(text_, block_, prose_.comments);
    const auto is_read = [](const ProseRun& run) { return run.kind != ProseRun::Kind::Opaque; };
    if (std::ranges::any_of(block_.runs, is_read)) prose_.blocks.push_back(std::move(block_));
    block_ = {};
  }

  std::string_view text_;
  Prose prose_;
  ProseBlock block_;
  int quotes_ = 0;
  int items_ = 0;
  int emphases_ = 0;
  int links_ = 0;
  int unread_ = 0;
  bool in_code_block_ = false;
  bool in_code_tag_ = false;
  bool after_break_ = false;
  std::optional<std::size_t> comment_begin_;
};

}  // namespace

Prose find_prose(std::string_view text, ProseSyntax syntax) {
  MD_PARSER parser{};
  parser.flags = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_TASKLISTS | MD_FLAG_WIKILINKS;
  parser.flags |= MD_FLAG_NOINDENTEDCODEBLOCKS;
  parser.enter_block = [](MD_BLOCKTYPE type, void*, void* collector) {
    static_cast<ProseCollector*>(collector)->on_block(type, true);
    return 0;
  };
  parser.leave_block = [](MD_BLOCKTYPE type, void*, void* collector) {
    static_cast<ProseCollector*>(collector)->on_block(type, false);
    return 0;
  };
  parser.enter_span = [](MD_SPANTYPE type, void*, void* collector) {
    static_cast<ProseCollector*>(collector)->on_span(type, 1);
    return 0;
  };
  parser.leave_span = [](MD_SPANTYPE type, void*, void* collector) {
    static_cast<ProseCollector*>(collector)->on_span(type, -1);
    return 0;
  };
  parser.text = [](MD_TEXTTYPE type, const MD_CHAR* piece, MD_SIZE size, void* collector) {
    static_cast<ProseCollector*>(collector)->on_text(type, {piece, size});
    return 0;
  };
  const std::size_t start = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  const std::string_view unmarked = text.substr(start);
  BareMarkdown bare = syntax == ProseSyntax::Plain ? BareMarkdown{std::string(unmarked)} : bare_markdown(unmarked);
  bare.text.insert(0, start, ' ');
  ProseCollector collector(bare.text);
  const std::string_view body = std::string_view(bare.text).substr(start + front_matter_end(unmarked));
  if (!body.empty()) md_parse(body.data(), static_cast<MD_SIZE>(body.size()), &parser, &collector);
  Prose prose = collector.take();
  for (const Span comment : bare.comments) prose.comments.push_back({start + comment.begin, start + comment.end});
  std::ranges::sort(prose.comments);
  return prose;
}

}  // namespace stet::outline
