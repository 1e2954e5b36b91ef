#include "core/outline/large_bodies.h"

#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/words.h"

namespace stet::outline {
namespace {

class BodyFinder {
 public:
  BodyFinder(std::string_view text, std::size_t piece_size) : text_(text), piece_size_(piece_size) {}

  std::vector<LargeBody> run() && {
    open_.emplace_back();
    while (at_ < text_.size()) {
      if (!read_token() || open_.size() > kDeepest) return {};
    }
    if (open_.size() > 1) return {};
    open_.back().body.inside.end = text_.size();
    std::ranges::sort(found_, {}, &LargeBody::inside);
    found_.insert(found_.begin(), std::move(open_.back().body));
    return std::move(found_);
  }

 private:
  static constexpr std::size_t kDeepest = 200;

  struct Open {
    LargeBody body;
    char closer = 0;
    bool resumes_template = false;
    bool is_in_template = false;  ///< A string is one literal, so nothing in it is cut.
  };

  bool read_token() {
    const std::string_view rest = text_.substr(at_);
    const char c = rest.front();
    if (is_space(c)) {
      ++at_;
    } else if (rest.starts_with("//") || (at_ == 0 && rest.starts_with("#!"))) {
      at_ = text_.find('\n', at_);
    } else if (rest.starts_with("/*")) {
      at_ = std::min(text_.find("*/", at_ + 2), text_.size()) + 2;
    } else {
      const bool starts_pattern = c == '/' && expects_value();
      last_ = is_identifier_byte(c) ? leading_identifier(rest) : rest.substr(0, 1);
      at_ += last_.size();
      if (c == '"' || c == '\'' || starts_pattern) pass_quoted(c);
      if (c == '`') pass_template();
      if (c == '(') open(')', false);
      if (c == '[') open(']', false);
      if (c == '{') open('}', false);
      if (c == ',') offer(open_.back().body.commas, at_ - 1);
      if (c == ';') offer(open_.back().body.statement_ends, at_);
      if (c == ')' || c == ']' || c == '}') return close(c);
    }
    return true;
  }

  /// After `<` or `}`, a slash is likelier to close a tag of JSX.
  [[nodiscard]] bool expects_value() const {
    return last_.empty() || std::string_view("([{,;:=!&|?+-*%^~>").contains(last_.front()) ||
           is_among(last_, "return typeof case else void in of throw yield await");
  }

  /// One that its line does not close is taken for text.
  void pass_quoted(char quote) {
    if (at_ < unclosed_until_) return;
    bool in_class = false;
    std::size_t end = at_;
    for (; end < text_.size() && text_[end] != '\n' && (in_class || text_[end] != quote); ++end) {
      if (quote == '/' && (text_[end] == '[' || text_[end] == ']')) in_class = text_[end] == '[';
      if (text_[end] == '\\') end += text_.substr(end + 1).starts_with("\r\n") ? 2 : 1;
    }
    if (end < text_.size() && text_[end] == quote) {
      at_ = end + 1;
    } else {
      unclosed_until_ = end;
    }
  }

  void pass_template() {
    for (; at_ < text_.size() && text_[at_] != '`'; at_ += text_[at_] == '\\' ? 2 : 1) {
      if (!text_.substr(at_).starts_with("${")) continue;
      at_ += 2;
      last_ = "{";
      open('}', true);
      return;
    }
    ++at_;
    last_ = "`";
  }

  void open(char closer, bool resumes_template) {
    open_.push_back(
        {{.inside = {at_, at_}}, closer, resumes_template, resumes_template || open_.back().is_in_template});
  }

  bool close(char closer) {
    if (open_.back().closer != closer) return false;
    Open closed = std::move(open_.back());
    open_.pop_back();
    closed.body.inside.end = at_ - 1;
    if (closer != ')' && !closed.is_in_template && closed.body.inside.size() > piece_size_) {
      found_.push_back(std::move(closed.body));
    }
    const char next = at_ < text_.size() ? text_[at_] : ' ';
    if (closed.resumes_template) {
      pass_template();
    } else if (next == '\n' || next == '\r' || (closer == '}' && is_identifier_byte(next))) {
      offer(open_.back().body.statement_ends, at_);
    }
    return true;
  }

  void offer(std::vector<std::size_t>& cuts, std::size_t at) const {
    if (at >= (cuts.empty() ? open_.back().body.inside.begin : cuts.back()) + piece_size_) cuts.push_back(at);
  }

  std::string_view text_;
  std::size_t piece_size_;
  std::size_t at_ = 0;
  std::size_t unclosed_until_ = 0;
  std::string_view last_;
  std::vector<Open> open_;
  std::vector<LargeBody> found_;
};

}  // namespace

std::vector<LargeBody> large_bodies(std::string_view text, std::size_t piece_size) {
  return BodyFinder(text, piece_size).run();
}

}  // namespace stet::outline
