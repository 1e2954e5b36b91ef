// Typst switches between markup, code and mathematics. One stack holds which of them a place is in.
#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/base/word_list.h"
#include "core/outline/documents/line_scanner.h"
#include "core/outline/words.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace typst {
namespace {

/// The letters, digits and `signs` that `text` opens with.
std::string_view name_at(std::string_view text, std::string_view signs = "-") {
  std::size_t size = 0;
  while (size < text.size()) {
    const CodePoint point = code_point_at(text, size);
    if (!is_word_character(point.value) && !signs.contains(text[size])) break;
    size += point.size;
  }
  return text.substr(0, size);
}

/// `<name>`, or nothing.
std::string_view label_at(std::string_view text) {
  const std::size_t size = name_at(text.substr(1), "-:.").size();
  return size > 0 && text.substr(size + 1).starts_with('>') ? text.substr(0, size + 2) : std::string_view();
}

std::size_t level_of(std::string_view line) {
  const std::size_t signs = run_of('=', line);
  return signs == line.size() || is_space(line[signs]) ? signs : 0;
}

/// Without a label and a comment at its end.
std::string_view title_in(std::string_view line) {
  static const Regex kEnd(R"((?<!\S)//|(?:<[\w:.-]++>|/\*(?:[^*/]|\*(?!/)){0,200}+\*/)\h*+(?://|$))");
  const std::string_view rest = trim_start(line.substr(level_of(line)));
  const auto end = kEnd.search(rest);
  return trim_end(end ? rest.substr(0, span_of(end->front(), rest).begin) : rest);
}

class TypstScanner {
 public:
  explicit TypstScanner(std::string_view text) : text_(text), out_(text) {}

  Reading run() && {
    while (at_ < text_.size()) step();
    while (!stack_.empty()) drop();
    return std::move(out_).finish();
  }

 private:
  enum class In {
    Document,
    Content,    ///< `[...]`
    Styled,     ///< `*...*` or `_..._`
    Math,       ///< `$...$`
    Brackets,   ///< Code in `(...)` or `{...}`.
    Call,       ///< `#name`, as long as fields, arguments and content follow without a space.
    Branch,     ///< `#if`, `#for` or `#while`, to the end of its last body.
    Statement,  ///< `#let` and the like, to the end of its line.
  };
  struct Frame {
    In in = In::Document;
    Span opener;
    bool unread = false;
    bool emphasised = false;
    std::size_t code_depth = 0;     ///< How many frames there are up to the innermost that is not Styled.
    std::size_t open_brackets = 0;  ///< In markup, where they are text.
    bool has_body = false;
    std::optional<std::size_t> container;
  };

  void step() {
    const In in = top().in;
    if (in == In::Call) return continue_call();
    if (in == In::Branch && top().has_body && !branch_goes_on()) return void(pop());
    const char c = text_[at_];
    if (c == '\r' || c == '\n') return end_line();
    if (is_space(c)) return void(++at_);
    if (rest().starts_with("//") || rest().starts_with("/*")) {
      read_comment();
    } else if (in == In::Math) {
      read_math();
    } else if (in == In::Brackets || in == In::Branch || in == In::Statement) {
      read_code();
    } else if (!line_is_empty_ || !read_line_start()) {
      read_markup();
    }
    line_is_empty_ = false;
  }

  void end_line() {
    if (top().in == In::Statement || top().in == In::Branch) return void(pop());
    const bool was_heading = at_ >= heading_end_ && std::exchange(in_heading_, false);
    at_ += rest().starts_with("\r\n") ? 2 : 1;
    line_begin_ = at_;
    if (!std::exchange(line_is_empty_, true) && !was_heading) return;
    while (top().in == In::Styled) drop();
    in_code() ? out_.end_prose() : out_.end_paragraph();
  }

  void read_comment() {
    const bool is_block = rest().starts_with("/*");
    std::size_t end = is_block ? at_ + 2 : line_end();
    std::size_t depth = is_block ? 1 : 0;
    while (depth > 0 && end < text_.size()) {
      const std::string_view pair = text_.substr(end, 2);
      if (pair == "/*") ++depth;
      if (pair == "*/") --depth;
      end += pair == "/*" || pair == "*/" ? 2 : 1;
    }
    if (depth > 0) out_.unclosed({at_, at_ + 2});
    const Span comment = span_of(trim_end(Span{at_, end}.in(text_)), text_);
    out_.comment_text({at_ + 2, is_block && depth == 0 ? end - 2 : end});
    if (line_is_empty_ && !in_code()) {
      out_.dedent(at_ - line_begin_);
      out_.comment_block(comment);
    } else {
      touch(comment);
    }
    at_ = end;
  }

  /// Headings and items. Gives whether it has moved on.
  bool read_line_start() {
    const std::string_view line = Span{at_, line_end()}.in(text_);
    const std::size_t level = level_of(line);
    if (level > 0 && may_open_section()) {
      heading_end_ = span_of(trim_end(line), text_).end;
      out_.heading({at_, heading_end_}, level, std::string(title_in(line)));
      settled_ = stack_.size();
      in_heading_ = true;
      at_ += level;
      return true;
    }
    const auto digits = static_cast<std::size_t>(std::ranges::find_if_not(line, is_digit) - line.begin());
    const bool is_marked =
        digits > 0 ? line.substr(digits).starts_with('.') : std::string_view("-+/").contains(line[0]);
    const std::size_t marker =
        is_marked && (digits + 1 == line.size() || is_space(line[digits + 1])) ? digits + 1 : level;
    if (in_code()) {
      if (marker > 0) out_.end_prose();
      take(marker);
    } else if (marker > 0) {
      while (top().in == In::Styled) drop();
      out_.item({at_, at_ + marker}, at_ - line_begin_);
      at_ += marker;
    } else {
      out_.dedent(at_ - line_begin_);
    }
    return marker > 0;
  }

  /// A heading counts in the document itself, and in content that is handed straight to a function, such as columns.
  bool may_open_section() {
    while (top().in == In::Styled) drop();
    return stack_.empty() || (stack_.size() == 2 && stack_[0].in == In::Call && !stack_[0].container);
  }

  void read_markup() {
    const char c = text_[at_];
    if (c == '\\') return read_escape();
    if (c == '`') return read_raw();
    if (c == '#') return begin_code();
    if (c == '$') return open(In::Math);
    if (c == '[') ++innermost_content().open_brackets;
    if (c == ']') return close_bracket();
    if (c == '~') return void(take(1));
    if ((c == '*' || c == '_') && !is_in_word()) return toggle_style();
    if (const std::string_view label = c == '<' ? label_at(rest()) : ""; !label.empty()) {
      return out_.label(take(label.size()), std::string(label.substr(1, label.size() - 2)));
    }
    if (c == '@' && read_reference()) return;
    if (is_address(at_)) return read_address();
    std::size_t end = at_ + 1;
    while (end < text_.size() && !std::string_view("\\`#$[]~*_<@/\r\n").contains(text_[end]) && !is_address(end)) ++end;
    const Span words = take(trim_end(Span{at_, end}.in(text_)).size());
    if (!top().unread) out_.words(words, top().emphasised);
  }

  void read_escape() {
    if (at_ + 1 == text_.size() || is_space(text_[at_ + 1])) return void(take(1));
    const Span escape = take(1 + code_point_at(text_, at_ + 1).size);
    if (!top().unread) out_.words({escape.begin + 1, escape.end}, top().emphasised);
  }

  bool read_reference() {
    std::string_view name = name_at(rest().substr(1), "-:.");
    name = name.substr(0, name.find_last_not_of(":.") + 1);
    if (name.empty()) return false;
    const Span reference = take(1 + name.size());
    out_.reference(reference, std::string(name));
    hide(reference);
    return true;
  }

  [[nodiscard]] bool is_address(std::size_t at) const {
    return text_[at] == 'h' && (text_.substr(at).starts_with("http://") || text_.substr(at).starts_with("https://"));
  }

  void read_address() {
    std::size_t end = at_;
    for (std::size_t depth = 0; end < text_.size(); ++end) {
      const char c = text_[end];
      if (c == '(' || c == '[') {
        ++depth;
      } else if (c == ')' || c == ']' ? depth-- == 0
                                      : !is_alnum(c) && !std::string_view("!#$%&*+,-./:;=?@_~'").contains(c)) {
        break;
      }
    }
    hide(take(Span{at_, end}.in(text_).find_last_not_of("!,.:;?'") + 1));
  }

  [[nodiscard]] bool is_in_word() const {
    const auto is_wordy = [](char32_t c) { return c != '_' && is_word_character(c) && !is_unspaced_script(c); };
    return at_ > 0 && at_ + 1 < text_.size() && is_wordy(code_point_before(text_, at_).value) &&
           is_wordy(code_point_at(text_, at_ + 1).value);
  }

  void toggle_style() {
    if (top().in != In::Styled || text_[top().opener.begin] != text_[at_]) return open(In::Styled);
    take(1);
    pop();
  }

  void close_bracket() {
    if (std::size_t& open_brackets = innermost_content().open_brackets; open_brackets > 0) {
      --open_brackets;
      const Span bracket = take(1);
      if (!top().unread) out_.words(bracket, top().emphasised);
      return;
    }
    while (top().in == In::Styled) drop();
    if (stack_.empty()) return out_.unopened(take(1));
    if (stack_.size() <= settled_ && line_is_empty_) {
      out_.dedent(0);
      out_.leaf(BlockKind::Environment, {at_, at_ + 1}, Piece::Role::Edge);
      ++at_;
    } else {
      take(1);
    }
    pop();
    if (top().in != In::Call) out_.end_prose();
    top().has_body = true;
  }

  void read_raw() {
    const std::string_view fence = rest().substr(0, run_of('`', rest()));
    const std::size_t close = fence.size() == 2 ? at_ : text_.find(fence, at_ + fence.size());
    if (close == std::string_view::npos) out_.unclosed(span_of(fence, text_));
    const Span raw{at_, close == std::string_view::npos ? trim_end(text_).size() : close + fence.size()};
    out_.literal(raw);
    if (fence.size() < 3 || !line_is_empty_ || in_code()) return hide(take(raw.size()));
    out_.leaf(BlockKind::Fence, raw);
    at_ = raw.end;
  }

  void read_math() {
    const char c = text_[at_];
    if (c == '#') return begin_code();
    if (c == '"') return read_string();
    take(c == '\\' && at_ + 1 < text_.size() && !is_space(text_[at_ + 1]) ? 1 + code_point_at(text_, at_ + 1).size
                                                                          : code_point_at(text_, at_).size);
    if (c == '$') pop();
  }

  void begin_code() {
    const std::string_view name = name_at(rest().substr(1));
    const std::string_view after = rest().substr(1 + name.size());
    if (name.empty() && (after.empty() || !std::string_view("([{\"$`<").contains(after[0]))) {
      return out_.fault(take(1), R"(a "#" begins no code: write "\#" for the sign itself)");
    }
    const bool states = is_among(name, "let set show import include return");
    Frame frame = inside(states ? In::Statement : is_among(name, "if for while") ? In::Branch : In::Call);
    frame.opener = {at_, at_ + 1 + name.size()};
    if (line_is_empty_ && stack_.empty() && (states || is_among(name, "bibliography pagebreak"))) {
      const BlockKind kind = name == "bibliography" ? BlockKind::BackMatter : BlockKind::Statement;
      const bool spaces = name == "pagebreak" || name == "set" || name == "show";
      frame.container =
          out_.open(kind, frame.opener, Surveyor::kDelimited, spaces ? Piece::Role::Spacer : Piece::Role::Content);
    }
    frame.unread = frame.unread || states || is_among(name, "cite raw bibliography");
    hide(take(frame.opener.size()));
    stack_.push_back(frame);
    if (name == "context") {
      at_ += indent_of(rest()).size();
      const std::string_view first = name_at(rest());
      take(first.size());
      if (is_among(first, "if for while")) top().in = In::Branch;
      if (!first.empty()) return;
    }
    if ((name.empty() || name == "context") && at_ < text_.size() && !is_space(text_[at_])) read_code();
  }

  void continue_call() {
    const char c = text_[at_];
    const std::string_view field = c == '.' ? name_at(rest().substr(1)) : "";
    if (c == '(' || c == '[') return read_code();
    if (!field.empty() && !is_digit(field[0])) return void(take(1 + field.size()));
    if (c == ';') take(1);
    pop();
  }

  bool branch_goes_on() {
    top().has_body = false;
    const std::string_view next = rest().substr(indent_of(rest()).size());
    return name_at(next) == "else" || next.starts_with('{') || next.starts_with('[');
  }

  void read_code() {
    const char c = text_[at_];
    if (c == '"') return read_string();
    if (c == '`') return read_raw();
    if (c == '$') return open(In::Math);
    if (c == '(' || c == '{') return open(In::Brackets);
    if (c == '[') return open(In::Content);
    if (c == ')' || c == '}' || c == ']') return close_code(c);
    if (const std::string_view label = c == '<' ? label_at(rest()) : ""; !label.empty()) {
      const Span reference = take(label.size());
      // A rule for a label does not need it to exist.
      if (top().in != In::Statement) out_.reference(reference, std::string(label.substr(1, label.size() - 2)));
      return;
    }
    take(std::max(name_at(rest()).size(), code_point_at(text_, at_).size));
    if (c == ';' && top().in != In::Brackets) pop();
  }

  void close_code(char closer) {
    if (top().in != In::Brackets) return closer == ']' ? void(pop()) : out_.unopened(take(1));
    if (closer == ']') return drop();
    const bool fits = text_[top().opener.begin] == (closer == ')' ? '(' : '{');
    take(1);
    fits ? void(pop()) : drop();
    top().has_body = closer == '}';
  }

  void read_string() {
    std::size_t end = at_ + 1;
    while (end < text_.size() && text_[end] != '"') end += text_[end] == '\\' ? 2 : 1;
    if (end >= text_.size()) out_.unclosed({at_, at_ + 1});
    out_.literal(take(std::min(end + 1, trim_end(text_).size()) - at_));
  }

  [[nodiscard]] Frame inside(In in) {
    return {.in = in,
            .unread = top().unread || in == In::Math,
            .emphasised = top().emphasised,
            .code_depth = in == In::Styled ? top().code_depth : stack_.size() + 1};
  }

  void open(In in) {
    Frame frame = inside(in);
    frame.opener = take(1);
    frame.emphasised = frame.emphasised || (in == In::Styled && frame.opener.in(text_) == "_");
    if (in == In::Math) hide(frame.opener);
    if (in == In::Content && top().in != In::Call) out_.end_prose();
    stack_.push_back(frame);
  }

  Frame pop() {
    const Frame frame = stack_.back();
    stack_.pop_back();
    settled_ = std::min(settled_, stack_.size());
    if (frame.container) out_.close(*frame.container);
    return frame;
  }

  /// Ends the innermost frame without its closer, which some need.
  void drop() {
    const Frame frame = pop();
    if (frame.in != In::Call && frame.in != In::Branch && frame.in != In::Statement) out_.unclosed(frame.opener);
  }

  Span take(std::size_t size) {
    at_ += size;
    touch({at_ - size, at_});
    return {at_ - size, at_};
  }
  void touch(Span span) {
    if (!span.empty() && span.end > heading_end_) out_.paragraph(span);
  }
  void hide(Span span) {
    if (!top().unread) out_.opaque(span);
  }

  Frame& top() { return stack_.empty() ? document_ : stack_.back(); }
  Frame& innermost_content() { return top().code_depth == 0 ? document_ : stack_[top().code_depth - 1]; }
  bool in_code() { return top().code_depth > settled_; }
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  [[nodiscard]] std::size_t line_end() const { return std::min(text_.find_first_of("\r\n", at_), text_.size()); }

  std::string_view text_;
  Surveyor out_;
  std::size_t at_ = 0;
  std::size_t line_begin_ = 0;
  std::size_t heading_end_ = 0;
  Frame document_;
  std::vector<Frame> stack_;
  std::size_t settled_ = 0;  ///< The frames below this have held a heading, and keep no lines together.
  bool line_is_empty_ = true;
  bool in_heading_ = false;
};

Reading scan(std::string_view text) { return TypstScanner(text).run(); }

std::optional<Header> read_heading(std::string_view text, const Ranks& /*ranks*/) {
  if (level_of(text) == 0 || text.find_first_of("\r\n") != std::string_view::npos) return std::nullopt;
  return Header{level_of(text), std::string(title_in(text)), std::string(text)};
}

std::string write_heading(const Header& header, const Ranks& /*ranks*/, std::string_view old) {
  const auto has_more = [](std::string_view line) { return span_of(title_in(line), line).end < line.size(); };
  if (!header.spelling.empty() && (old.empty() || has_more(header.spelling))) old = header.spelling;
  if (old.empty()) old = "=";
  return remarked(old, title_in(old), header.level, header.title);
}

std::size_t attached_size(std::size_t /*level*/, std::string_view below) {
  const std::string_view line = line_around(below, 0).in(below);
  return trim(line).starts_with('<') && label_at(trim(line)) == trim(line) ? line.size() : 0;
}

std::string visible_title(std::string_view title) {
  static const Regex kMarkup(R"(#[\w.-]++(?:\([^()]*+\))?\[([^\[\]]*+)\]|\$)");
  return unmarked(title, kMarkup);
}

}  // namespace
}  // namespace typst

constinit const DocumentFormat kTypst = surveyed<typst::scan>({.read_heading = typst::read_heading,
                                                               .write_heading = typst::write_heading,
                                                               .attached_size = typst::attached_size,
                                                               .visible_title = typst::visible_title,
                                                               .deepest_level = kDeepestSection,
                                                               .title_is_a_heading = false});

}  // namespace stet::outline
