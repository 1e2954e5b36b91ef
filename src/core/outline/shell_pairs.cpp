#include "core/outline/shell_pairs.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/words.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

/// The keywords that one list of commands has opened. Each step gives false for what cannot stand there.
class ShellKeywords {
 public:
  bool take_word(std::string_view word) {
    const bool after_name = is_among(std::exchange(before_last_, std::exchange(last_, word)), "for select function");
    if (pattern_words_ && (word != "esac" || pattern_words_ != 1)) return --*pattern_words_ >= 0;
    const bool may_be_keyword = at_command_ || pattern_words_ || (after_name && is_among(word, "do {"));
    const bool follows_nothing = std::exchange(lacks_command_, false);
    if (!may_be_keyword) return true;
    lacks_command_ = is_among(word, "if then elif else while until do {");
    at_command_ = lacks_command_ || is_among(word, "} ! time coproc fi done esac");
    pattern_words_.reset();
    if (word == "then") return !follows_nothing && close("then", "fi");
    if (word == "elif") return !follows_nothing && close("fi", "then");
    if (word == "else") return !follows_nothing && close("fi", "fi");
    if (word == "do") return !follows_nothing && close("do", "done");
    if (is_among(word, "fi done esac }")) return !follows_nothing && close(word);
    open(word);
    return true;
  }

  /// One of `;`, `&`, `|`, `(` and the line break.
  void take_sign(char sign) {
    at_command_ = true;
    if (sign == '(') lacks_command_ = false;
    if (sign == '|' && pattern_words_) pattern_words_ = 1;
  }
  bool start_pattern() { return !std::exchange(pattern_words_, 1) && !awaited_.empty() && awaited_.back() == "esac"; }
  void end_pattern() {
    pattern_words_.reset();
    at_command_ = true;
  }
  /// Of a `case`, where `)` has no other half and keywords are only words.
  [[nodiscard]] bool in_pattern() const { return pattern_words_.has_value(); }
  [[nodiscard]] bool all_closed() const { return awaited_.empty(); }

 private:
  void open(std::string_view word) {
    if (word == "if") awaited_.emplace_back("then");
    if (is_among(word, "for select while until")) awaited_.emplace_back("do");
    if (word == "{") awaited_.emplace_back("}");
    if (word != "case") return;
    awaited_.emplace_back("esac");
    pattern_words_ = 3;  // The subject and `in` come before the first pattern.
  }

  bool close(std::string_view word, std::string_view next = {}) {
    if (awaited_.empty() || awaited_.back() != word) return false;
    awaited_.pop_back();
    if (!next.empty()) awaited_.push_back(next);
    return true;
  }

  std::vector<std::string_view> awaited_;
  std::string_view last_;
  std::string_view before_last_;
  bool at_command_ = true;
  bool lacks_command_ = false;
  std::optional<int> pattern_words_;  ///< How many more may come before the `)`.
};

/// Each step passes over one construct, and gives false if that is not closed.
class ShellReader {
 public:
  explicit ShellReader(std::string_view script) : rest_(script) {}

  /// Up to the `)` that ends them if they are `enclosed`, and else to the end.
  bool commands(bool enclosed, std::size_t depth) {
    ShellKeywords keywords;
    while (!rest_.empty()) {
      if (!keywords.in_pattern() && skip(")")) return enclosed && keywords.all_closed();
      if (!token(keywords, depth)) return false;
    }
    return !enclosed && keywords.all_closed() && heredoc_tags_.empty();
  }

 private:
  static constexpr std::size_t kDeepest = 200;

  bool token(ShellKeywords& keywords, std::size_t depth) {
    if (skip(" ") || skip("\t") || skip("\r") || skip("\\\n") || skip("\\\r\n") || skip("<<<")) return true;
    if (skip("<<")) return heredoc_tag(depth);
    if (skip("<") || skip(">")) return true;
    if (skip(")")) {
      keywords.end_pattern();
    } else if (skip(";;") || skip(";&")) {
      return keywords.start_pattern();
    } else if (rest_.front() == '#') {
      rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    } else if (const char sign = rest_.front(); std::string_view("\n;&|(").contains(sign)) {
      rest_.remove_prefix(1);
      keywords.take_sign(sign);
      if (sign == '\n') return heredoc_bodies();
      if (sign == '(' && !keywords.in_pattern()) return parenthesised(depth + 1);
    } else {
      const std::string_view start = rest_;
      return word(depth) && keywords.take_word(passed_since(start));
    }
    return true;
  }

  /// A second `(` opens arithmetic, where `<<` and `#` are operators, or a subshell, which pairs the same way.
  bool parenthesised(std::size_t depth) {
    return depth < kDeepest && (rest_.starts_with('(') ? through(')', depth) : commands(true, depth));
  }

  bool word(std::size_t depth) {
    while (!rest_.empty() && !std::string_view(" \t\r\n;&|()<>").contains(rest_.front())) {
      if (rest_.starts_with("\\\n") || rest_.starts_with("\\\r\n")) break;
      if (skip("=(")) return array_items(depth + 1);
      const bool opens_glob = std::string_view("?*+@!").contains(rest_.front()) && rest_.substr(1).starts_with('(');
      if (opens_glob) rest_.remove_prefix(2);
      if (!(opens_glob ? through(')', depth + 1) : piece(false, depth))) return false;
    }
    return true;
  }

  bool array_items(std::size_t depth) {
    for (bool after_gap = true; !rest_.empty() && depth < kDeepest;) {
      if (skip(")")) return true;
      if (after_gap && rest_.front() == '#') rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size() - 1));
      after_gap = is_space(rest_.front());
      if (!(skip("(") ? through(')', depth + 1) : piece(false, depth))) return false;
    }
    return false;
  }

  /// One character, or the quotation or substitution that it opens.
  bool piece(bool in_double_quotes, std::size_t depth) {
    if (skip("$(")) return parenthesised(depth + 1);
    if (skip("${")) return through('}', depth + 1);
    if (skip("$$")) return true;
    if (skip("\"")) return through('"', depth + 1);
    if (skip("`")) return flat_through('`', true);
    if (!in_double_quotes && skip("$'")) return flat_through('\'', true);
    if (!in_double_quotes && skip("'")) return flat_through('\'', false);
    skip_character(true);
    return true;
  }

  bool through(char closer, std::size_t depth) {
    while (!rest_.empty() && depth < kDeepest) {
      if (skip({&closer, 1})) return true;
      if (!(closer == ')' && skip("(") ? through(')', depth + 1) : piece(closer == '"', depth))) return false;
    }
    return false;
  }

  bool flat_through(char closer, bool escapes) {
    while (!rest_.empty() && rest_.front() != closer) skip_character(escapes);
    return skip({&closer, 1});
  }

  bool heredoc_tag(std::size_t depth) {
    skip("-");
    rest_.remove_prefix(indent_of(rest_).size());
    const std::string_view start = rest_;
    if (!word(depth)) return false;
    std::erase_if(heredoc_tags_.emplace_back(passed_since(start)),
                  [](char c) { return std::string_view("\"'\\").contains(c); });
    return true;
  }

  bool heredoc_bodies() {
    for (const std::string& tag : std::exchange(heredoc_tags_, {})) {
      for (bool closed = false; !closed;) {
        if (rest_.empty()) return false;
        const std::string_view line = line_around(rest_, 0).in(rest_);
        rest_.remove_prefix(line.size());
        closed = without_ending(line.substr(run_of('\t', line))) == tag;
      }
    }
    return true;
  }

  [[nodiscard]] std::string_view passed_since(std::string_view start) const {
    return start.substr(0, start.size() - rest_.size());
  }

  void skip_character(bool escapes) { rest_.remove_prefix(escapes && rest_.size() > 1 && rest_[0] == '\\' ? 2 : 1); }

  bool skip(std::string_view signs) {
    const bool found = rest_.starts_with(signs);
    if (found) rest_.remove_prefix(signs.size());
    return found;
  }

  std::string_view rest_;
  std::vector<std::string> heredoc_tags_;  ///< Their bodies begin on the next line.
};

}  // namespace

bool shell_pairs_match(std::string_view script) { return ShellReader(script).commands(false, 0); }

}  // namespace stet::outline
