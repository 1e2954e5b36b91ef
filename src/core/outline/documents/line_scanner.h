// For the formats whose blocks are told by their lines, and whose inline markup patterns can find.
#pragma once
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/regex.h"
#include "core/outline/documents/surveyor.h"

namespace stet::outline {

struct InlineRule {
  enum class Is {
    Opaque,     ///< A formula, a macro, a citation.
    Literal,    ///< Code.
    Unseen,     ///< It leaves nothing for a reader.
    Strong,     ///< Its group is prose, with markup of its own.
    Emphasis,   ///< Likewise.
    Link,       ///< Its group is the link's text.
    Label,      ///< Its group is the name.
    Reference,  ///< Likewise.
    Unclosed,   ///< An opening sign that no rule above could pair.
  };
  Is is;
  std::string pattern;  ///< With exactly one group. A dot matches line breaks too.
};

/// Of the rules that match at one place, the first wins. Bare addresses are always Opaque.
class InlineMarkup {
 public:
  using Naming = std::string (*)(std::string_view);
  /// `naming` spells the name of a label as it is compared.
  InlineMarkup(std::initializer_list<InlineRule> rules, Naming naming);

  void read(Span span, Surveyor& out) const { read(span, out, true, false); }
  /// For text that is not prose: only its labels and references count.
  void skim(Span span, Surveyor& out) const;

 private:
  void read(Span span, Surveyor& out, bool may_nest, bool emphasised) const;
  [[nodiscard]] std::size_t group_of(const RegexMatch& match) const;

  std::vector<InlineRule::Is> meanings_;
  Regex any_;
  Naming naming_;
};

/// A text's lines without their trailing white space. Those past the end are empty.
class BareLines {
 public:
  explicit BareLines(std::string_view text);

  [[nodiscard]] std::size_t size() const { return lines_.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    return index < lines_.size() ? lines_[index] : text_.substr(text_.size());
  }
  /// In columns, with a tab stop at every eighth.
  [[nodiscard]] std::size_t indent(std::size_t index) const;
  /// From the first character of line `first` that is no space, to the end of the line before `end`.
  [[nodiscard]] Span span(std::size_t first, std::size_t end) const;
  [[nodiscard]] Span span(std::size_t index) const { return span(index, index + 1); }

 private:
  std::string_view text_;
  std::vector<std::string_view> lines_;
};

/// `old`, which is a run of signs and then somewhere `title`, with as many signs as `level` and with `wanted`.
[[nodiscard]] std::string remarked(std::string_view old, std::string_view title, std::size_t level,
                                   std::string_view wanted);

}  // namespace stet::outline
