#include "core/outline/literals.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/base/strings.h"
#include "core/outline/documents/format.h"
#include "core/outline/outline.h"
#include "core/outline/survey.h"
#include "core/outline/words.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

class StringScanner {
 public:
  StringScanner(const Language& language, std::string_view text) : language_(language), text_(text) {}

  std::vector<Span> run() && {
    for (std::size_t at = 0; at < text_.size();) at = scan_line(at);
    return std::move(spans_);
  }

 private:
  /// Gives where to go on, which may be after a string of many lines.
  std::size_t scan_line(std::size_t from) {
    if (from >= line_end_) line_end_ = std::min(text_.find_first_of("\r\n", from), text_.size());
    const std::size_t end = line_end_;
    const std::string_view upto = text_.substr(0, end);
    std::string quotes = "\"'";  // Those that may still close on this line.
    std::size_t at = from;
    for (; at < end; ++at) {
      if (is_alnum(text_[at]) || text_[at] == ' ') continue;
      if (opens_comment(at)) break;
      const std::string_view rest = upto.substr(at);
      if (rest.starts_with(R"(""")") || rest.starts_with("'''")) {
        const std::size_t close = text_.find(rest.substr(0, 3), at + 3);
        if (close != std::string_view::npos) return add({at, close + 3});
      } else if (opens_comment_after_code(at, from)) {
        const std::size_t close = text_.find(language_.comment_close, at + language_.comment_open.size());
        if (close != std::string_view::npos && close > end) return add({at, close + language_.comment_close.size()});
        unclosed_comment_ = close == std::string_view::npos;
      } else if (rest.starts_with("<<") && language_.traits.has_here_documents) {
        if (const std::size_t close = heredoc_end(rest, end); close > end) return add({at, close});
      } else if (quotes.contains(rest.front()) && (at == 0 || !is_alnum(text_[at - 1]))) {
        std::size_t close = at + 1;
        while (close < end && text_[close] != rest.front()) close += text_[close] == '\\' ? 2 : 1;
        if (close < end) {
          at = add({at, close + 1}) - 1;
        } else {
          std::erase(quotes, rest.front());
        }
      }
    }
    return end + 1;
  }

  [[nodiscard]] bool opens_comment(std::size_t at) const {
    return !language_.line_comment.empty() && text_.substr(at).starts_with(language_.line_comment) &&
           (at == 0 || is_space(text_[at - 1]));
  }

  /// It hides the lines below as a string would. The outliner itself sees one that opens a line.
  [[nodiscard]] bool opens_comment_after_code(std::size_t at, std::size_t line) const {
    return !language_.comment_open.empty() && !unclosed_comment_ &&
           text_.substr(at).starts_with(language_.comment_open) && at > 0 && !is_alnum(text_[at - 1]) &&
           !is_blank(Span{line, at}.in(text_));
  }

  std::size_t heredoc_end(std::string_view opening, std::size_t from) {
    const std::string_view tag =
        leading_identifier(opening.substr(std::min(opening.find_first_not_of("<~-'\""), opening.size())));
    if (tag.empty() || !is_upper(tag.front()) || unclosed_heredoc_) return 0;
    for (Span line = line_around(text_, from); line.end < text_.size();) {
      line = line_around(text_, line.end);
      if (leading_identifier(trim_start(line.in(text_))) == tag) return line.end;
    }
    unclosed_heredoc_ = true;
    return 0;
  }

  std::size_t add(Span span) {
    spans_.push_back(span);
    return span.end;
  }

  const Language& language_;
  std::string_view text_;
  std::vector<Span> spans_;
  std::size_t line_end_ = 0;
  bool unclosed_comment_ = false;
  bool unclosed_heredoc_ = false;  ///< After one, no other is looked for: each search would read to the end.
};

}  // namespace

std::vector<Span> guess_strings(const Language& language, std::string_view text) {
  return StringScanner(language, text).run();
}

Literals::Literals(const Language& language, std::string_view text) {
  if (const DocumentFormat* format = language.traits.document) {
    if (format->literals != nullptr) spans_ = format->literals(text);
  } else {
    Survey survey = survey_of(language, text);
    spans_ = std::move(survey.literals);
    for (const auto& [part, inner, extent] : survey.embedded) {
      for (const Span span : survey_of(*inner, part.in(text)).literals) {
        spans_.push_back({part.begin + span.begin, part.begin + span.end});
      }
    }
    std::ranges::sort(spans_);
  }
}

bool Literals::contain(std::size_t offset) const {
  const auto after = std::ranges::upper_bound(spans_, offset, {}, &Span::begin);
  return after != spans_.begin() && offset < std::prev(after)->end;
}

}  // namespace stet::outline
