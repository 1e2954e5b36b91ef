#include "core/anchor/tokens.h"

#include <algorithm>
#include <span>
#include <unordered_set>

#include "core/anchor/markup.h"
#include "core/anchor/scan.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/fold.h"

namespace stet::anchor {
namespace {

class TokenReader {
 public:
  TokenReader(Tokens& tokens, Span span) : tokens_(tokens), text_(tokens.text), at_(span.begin), end_(span.end) {}

  void read() {
    while (at_ < end_) {
      const char byte = text_[at_];
      if (at_ >= hidden_end_ && !is_alpha(byte) && !is_space(byte)) note_hidden();
      if (is_space(byte)) {
        gap_ = true;
        ++at_;
      } else if (is_alnum(byte)) {
        std::size_t stop = at_;
        while (stop < end_ && is_alnum(text_[stop])) ++stop;
        add(Token::Kind::Word, text_.substr(at_, stop - at_), stop - at_);
      } else if (is_ascii(byte) && byte != '&') {
        add_part(static_cast<char32_t>(byte), text_.substr(at_, 1), 1);
      } else {
        read_character();
      }
    }
  }

 private:
  void note_hidden() {
    const std::size_t size = hidden_size_at(text_, at_);
    if (size == 0 || at_ + size > end_) return;
    hidden_end_ = at_ + size;
    ++tokens_.hidden_count;
  }

  void read_character() {
    const auto entity = entity_at(text_.substr(0, end_), at_);
    const CodePoint character = entity ? *entity : code_point_at(text_, at_);
    std::string folded;
    append_folded(folded, character.value);
    const Span source{at_, std::min(at_ + character.size, end_)};
    for (std::size_t at = 0; at < folded.size();) {
      const CodePoint part = code_point_at(folded, at);
      at_ = source.begin;
      add_part(part.value, std::string_view(folded).substr(at, part.size), source.size());
      at += part.size;
    }
    at_ = source.end;
  }

  void add_part(char32_t part, std::string_view folded, std::size_t size) {
    const bool ends_syllable = part >= 0x1160 && part <= 0x11FF;
    if (part == ' ') {
      gap_ = true;
    } else if (part >= 0x80 && (ends_syllable || is_combining_mark(part)) && joins_last()) {
      extend(folded, size);
    } else if (part == '-') {
      add(Token::Kind::Dash, folded, size);
    } else if (is_unspaced_script(part) || (part >= 0x1100 && part <= 0x11FF) || part >= 0x1F000) {
      add(Token::Kind::Glyph, folded, size);
    } else {
      const bool in_word = part == '\'' ? is_in_contraction(size) : is_word_character(part) && part != '_';
      add(in_word ? Token::Kind::Word : Token::Kind::Sign, folded, size);
    }
  }

  /// "don't" is one word, so that its negation can be seen.
  [[nodiscard]] bool is_in_contraction(std::size_t size) const {
    return joins_last() && to_lower(tokens_.folded.back()) == 'n' && at_ + size < end_ &&
           to_lower(text_[at_ + size]) == 't';
  }

  [[nodiscard]] bool joins_last() const { return !gap_ && !tokens_.items.empty(); }

  void add(Token::Kind kind, std::string_view folded, std::size_t size) {
    const bool runs_on = kind == Token::Kind::Word || kind == Token::Kind::Dash;
    if (!runs_on || !joins_last() || tokens_.items.back().kind != kind) {
      const std::size_t begin = tokens_.folded.size();
      tokens_.items.push_back({kind, gap_, at_ < hidden_end_ ? tokens_.hidden_count : 0, {at_, at_}, {begin, begin}});
    } else if (kind == Token::Kind::Dash) {
      folded = {};
    }
    extend(folded, size);
  }

  void extend(std::string_view folded, std::size_t size) {
    tokens_.folded += folded;
    at_ += size;
    tokens_.items.back().source.end = at_;
    tokens_.items.back().folded.end = tokens_.folded.size();
    gap_ = false;
  }

  Tokens& tokens_;
  std::string_view text_;
  std::size_t at_;
  std::size_t end_;
  std::size_t hidden_end_ = 0;
  bool gap_ = false;
};

/// Calls `visit` on each run of tokens that is one piece of hidden markup, or lies between two, and on the run as one.
template <class Visit>
void for_each_run(const std::vector<Token>& items, Visit visit) {
  for (auto first = items.begin(); first != items.end();) {
    const auto end = std::find_if(first, items.end(), [&](const Token& t) { return t.hidden_in != first->hidden_in; });
    visit(std::span(first, end), Token{Token::Kind::Hidden,
                                       first->after_gap,
                                       first->hidden_in,
                                       {first->source.begin, end[-1].source.end},
                                       {first->folded.begin, end[-1].folded.end}});
    first = end;
  }
}

/// Tells whether some tokens have a piece of hidden markup.
class MarkupFinder {
 public:
  explicit MarkupFinder(const Tokens& tokens) : folded_(tokens.folded) {
    for_each_run(tokens.items, [&](std::span<const Token> /*run*/, const Token& whole) {
      if (whole.hidden_in != 0) pieces_.insert(tokens.key(whole));
    });
  }

  /// A piece may also stand there without being read as markup, which only a scan shows. A scan for each of the links
  /// in a huge quote would take quadratic time, so they stop after a while.
  bool has(std::string_view piece) {
    constexpr std::size_t kMostScanned = std::size_t{16} << 20;
    if (pieces_.contains(piece)) return true;
    scanned_ += folded_.size();
    return scanned_ <= kMostScanned && find_bytes(folded_, piece) != std::string_view::npos;
  }

 private:
  std::string_view folded_;
  std::unordered_set<std::string_view> pieces_;
  std::size_t scanned_ = 0;
};

}  // namespace

Tokens::Tokens(std::string_view source, Span span) : text(source) {
  folded.reserve(span.size());
  items.reserve(std::min<std::size_t>(span.size() / 3, 256) + 2);
  TokenReader(*this, span).read();
}

Tokens Tokens::beside(const Tokens& other) const {
  Tokens grouped = *this;
  grouped.items.clear();
  MarkupFinder theirs(other);
  for_each_run(items, [&](std::span<const Token> run, const Token& whole) {
    if (whole.hidden_in == 0 || theirs.has(key(whole))) {
      grouped.items.insert(grouped.items.end(), run.begin(), run.end());
    } else {
      grouped.items.push_back(whole);
    }
  });
  return grouped;
}

}  // namespace stet::anchor
