#include "core/outline/sql_tokens.h"

#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/outline/words.h"

namespace stet::outline {
namespace {

class SqlLexer {
 public:
  /// Reads from `at` to the end of `text`.
  SqlLexer(std::string_view text, std::size_t at, bool is_body, SqlTokens& found)
      : text_(text), at_(at), is_body_(is_body), opens_line_(!is_body), found_(found) {}

  void run() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (is_space(c)) {
        opens_line_ |= c == '\n' || c == '\r';
        ++at_;
      } else if (!delimiter_.empty() && rest().starts_with(delimiter_)) {
        depth_ = 0;
        add(Kind::Delimiter, at_ + delimiter_.size());
      } else if (!skip_comment() && !read_command()) {
        read_token(c);
      }
    }
  }

 private:
  using Kind = SqlToken::Kind;

  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  [[nodiscard]] std::size_t line_end() const { return std::min(text_.find_first_of("\r\n", at_), text_.size()); }
  [[nodiscard]] std::size_t end_of(std::string_view closer, std::size_t from) const {
    const std::size_t found = text_.find(closer, from);
    return found == std::string_view::npos ? text_.size() : found + closer.size();
  }
  /// Whether the token that lies `back` tokens behind is that word.
  [[nodiscard]] bool follows(std::string_view word, std::size_t back = 1) const {
    const auto& tokens = found_.tokens;
    return tokens.size() >= back && equals_ignoring_case(tokens[tokens.size() - back].span.in(text_), word);
  }

  void add(Kind kind, std::size_t end) {
    if (depth_ > 0) {
      found_.tokens.back().span.end = end;
    } else {
      found_.tokens.push_back({{at_, end}, kind, opens_line_, is_body_, !delimiter_.empty()});
    }
    opens_line_ = false;
    at_ = end;
  }

  void add_literal(Kind kind, std::size_t end) {
    found_.literals.push_back({at_, end});
    add(kind, end);
  }

  bool skip_comment() {
    // `#name` is a table in SQL Server, and `#` after code an operator in PostgreSQL.
    const bool is_hash_comment = text_[at_] == '#' && (is_mysql_ || (opens_line_ && rest().starts_with("# ")));
    if (is_hash_comment || rest().starts_with("--")) {
      at_ = line_end();
      return true;
    }
    if (!rest().starts_with("/*")) return false;
    const Span comment{at_, end_of_comment()};
    if (const auto hidden = lines_hidden_by(comment, text_)) found_.literals.push_back(*hidden);
    at_ = comment.end;
    return true;
  }

  /// Comments nest in some dialects. One that would then never close shows that this is none of them.
  std::size_t end_of_comment() {
    std::size_t depth = 0;
    for (std::size_t at = at_; at + 1 < text_.size() && comments_nest_ && !is_mysql_; ++at) {
      if (text_[at] == '/' && text_[at + 1] == '*') {
        ++depth;
        ++at;
      } else if (text_[at] == '*' && text_[at + 1] == '/') {
        if (--depth == 0) return at + 2;
        ++at;
      }
    }
    comments_nest_ = false;
    return end_of("*/", at_ + 2);
  }

  bool read_command() {
    if (is_body_ || (!opens_line_ && text_[at_] != '\\')) return false;
    const std::string_view line = trim_end(Span{at_, line_end()}.in(text_));
    const std::string_view word = leading_identifier(line);
    const std::string_view argument = trim(line.substr(word.size(), line.find("--") - word.size()));
    const auto ends_statement = [](Kind kind) {
      return kind == Kind::Semicolon || kind == Kind::Delimiter || kind == Kind::Command;
    };
    const bool is_between = found_.tokens.empty() || ends_statement(found_.tokens.back().kind);
    const bool sets_delimiter = is_between && equals_ignoring_case(word, "delimiter") && !argument.empty();
    const bool is_go =
        equals_ignoring_case(word, "go") && (argument.empty() || argument == ";" || parse_count(argument));
    const bool is_slash = line == "/" && (is_between || text_[at_ - 1] == '\n' || text_[at_ - 1] == '\r');
    const bool has_prefix = line.front() == '\\' || (is_between && (line.front() == '.' || line.front() == '@'));
    if (!sets_delimiter && !is_go && !is_slash && !has_prefix) return false;
    if (sets_delimiter) {
      delimiter_ = argument == ";" ? "" : argument.substr(0, argument.find_first_of(" \t"));
      is_mysql_ = true;
    }
    depth_ = 0;
    add(Kind::Command, at_ + line.size());
    return true;
  }

  void read_token(char c) {
    if (c == '\'') return add_literal(Kind::Other, end_of_string());
    if (c == '"' || c == '`') {
      is_mysql_ |= c == '`';
      return add_literal(Kind::QuotedName, end_of_string());
    }
    if (c == '[') {
      const std::size_t close = text_.find_first_of("[]\r\n", at_ + 1);
      const bool is_name = close < text_.size() && text_[close] == ']' && text_[at_ + 1] != '\'';
      return add(is_name ? Kind::QuotedName : Kind::Other, is_name ? close + 1 : at_ + 1);
    }
    if (c == ';') return read_semicolon();
    if (c == '$' && read_dollar_quote()) return;
    if (is_identifier_byte(c) || c == '@' || c == '#') return read_word();
    add(Kind::Other, at_ + 1);
    if (c == '(') ++depth_;
    if (c == ')' && depth_ > 0) --depth_;
  }

  void read_word() {
    std::size_t end = at_ + 1;
    while (end < text_.size() && is_identifier_byte(text_[end]) &&
           (delimiter_.empty() || !text_.substr(end).starts_with(delimiter_))) {
      ++end;
    }
    const std::string_view word = Span{at_, end}.in(text_);
    const std::string_view after = text_.substr(end);
    if (after.size() > 1 && after.front() == '\'' && equals_ignoring_case(word, "q")) {
      // Oracle's q'[it's]'.
      const std::size_t pair = std::string_view("[({<").find(after[1]);
      if (pair != std::string_view::npos) {
        return add_literal(Kind::Other, end_of(std::string_view("]')'}'>'").substr(2 * pair, 2), end + 2));
      }
    }
    has_rows_below_ |= !is_body_ && equals_ignoring_case(word, "stdin") && follows("from");
    add(Kind::Word, end);
  }

  /// A backslash escapes in MySQL and after E, and elsewhere only `\'` before a letter shows that it does.
  [[nodiscard]] std::size_t end_of_string() const {
    const char quote = text_[at_];
    const bool follows_e =
        at_ > 0 && to_lower(text_[at_ - 1]) == 'e' && (at_ == 1 || !is_identifier_byte(text_[at_ - 2]));
    bool escapes = quote != '`' && (is_mysql_ || follows_e);
    for (std::size_t at = at_ + 1; at < text_.size(); ++at) {
      const std::string_view after = text_.substr(at + 1, 2);
      if (text_[at] == '\\') {
        escapes |= after.size() == 2 && after[0] == quote && is_alpha(after[1]);
        if (escapes) ++at;
      } else if (text_[at] == quote) {
        if (!after.starts_with(quote)) return at + 1;
        ++at;
      }
    }
    return text_.size();
  }

  bool read_dollar_quote() {
    std::size_t end = at_ + 1;
    while (end < text_.size() && text_[end] != '$' && is_identifier_byte(text_[end])) ++end;
    if (end == text_.size() || text_[end] != '$' || is_digit(text_[at_ + 1])) return false;
    const std::string_view tag = Span{at_, end + 1}.in(text_);
    const std::size_t close = text_.find(tag, end + 1);
    const bool is_code = !is_body_ && depth_ == 0 && (follows("as") || follows("do") || follows("do", 3));
    if (!is_code || close == std::string_view::npos) {
      add_literal(Kind::Other, close == std::string_view::npos ? text_.size() : close + tag.size());
      return true;
    }
    add(Kind::Quote, end + 1);
    SqlLexer(text_.substr(0, close), at_, true, found_).run();
    at_ = close;
    add(Kind::Quote, close + tag.size());
    return true;
  }

  void read_semicolon() {
    // A rule's actions stand in parentheses. Else one was left open, which must not swallow the statements below.
    const std::size_t next = text_.find_first_not_of(" \t\r\n", at_ + 1);
    if (next < text_.size() && text_[next] != ')' && (text_[next - 1] == '\n' || text_[next - 1] == '\r')) depth_ = 0;
    if (!std::exchange(has_rows_below_, false)) return add(Kind::Semicolon, at_ + 1);
    add_literal(Kind::Semicolon, end_of_rows());
  }

  /// The data below `COPY ... FROM stdin;` ends at a line `\.`.
  [[nodiscard]] std::size_t end_of_rows() const {
    std::size_t end = end_of("\\.", at_);
    while (end < text_.size() && text_[end - 3] != '\n' && text_[end - 3] != '\r') end = end_of("\\.", end);
    return end;
  }

  std::string_view text_;
  std::size_t at_;
  bool is_body_;
  bool opens_line_;
  SqlTokens& found_;
  std::size_t depth_ = 0;  ///< Of parentheses.
  std::string_view delimiter_;
  bool is_mysql_ = false;
  bool comments_nest_ = true;
  bool has_rows_below_ = false;
};

}  // namespace

SqlTokens sql_tokens(std::string_view text) {
  SqlTokens found;
  SqlLexer(text, 0, false, found).run();
  return found;
}

}  // namespace stet::outline
