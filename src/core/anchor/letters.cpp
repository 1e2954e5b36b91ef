#include "core/anchor/letters.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "core/anchor/markup.h"
#include "core/anchor/scan.h"
#include "core/base/sixteen.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/fold.h"

namespace stet::anchor {
namespace {

constexpr bool is_hangul_syllable(char32_t c) { return c >= 0xAC00 && c <= 0xD7A3; }

/// Reads the letters of a Hangul syllable, composed or not, as the composed one.
CodePoint with_following_jamo(std::string_view text, std::size_t at, CodePoint first) {
  while (at + first.size < text.size() && text[at + first.size] == '\xE1') {
    const char32_t next = code_point_at(text, at + first.size).value;
    if (first.value >= 0x1100 && first.value <= 0x1112 && next >= 0x1161 && next <= 0x1175) {
      first.value = 0xAC00 + ((((first.value - 0x1100) * 21) + (next - 0x1161)) * 28);
    } else if (is_hangul_syllable(first.value) && (first.value - 0xAC00) % 28 == 0 && next > 0x11A7 && next <= 0x11C2) {
      first.value += next - 0x11A7;
    } else {
      break;
    }
    first.size += 3;
  }
  return first;
}

std::string letters_of(char32_t code_point) {
  std::string letters;
  if (is_hangul_syllable(code_point) || (code_point >= 0x4E00 && code_point <= 0x9FFF)) {
    append_utf8(letters, code_point);
    return letters;
  }
  std::string folded;
  append_folded(folded, code_point);
  for (std::size_t at = 0; at < folded.size();) {
    const CodePoint part = code_point_at(folded, at);
    const bool symbol = utf8proc_category(static_cast<utf8proc_int32_t>(part.value)) == UTF8PROC_CATEGORY_SO;
    if (symbol || (is_word_character(part.value) && part.value != '_' && !is_combining_mark(part.value))) {
      letters += fold_case(folded.substr(at, part.size));
    }
    at += part.size;
  }
  return letters;
}

/// Writes the letters of one text, and marks where they came from.
class LetterWriter {
 public:
  LetterWriter(std::string_view text, char* out, std::uint64_t* kept) : text_(text), out_(out), kept_(kept) {}

  [[nodiscard]] char* end() const { return out_; }

  /// For letters that are marked already.
  void copy(std::string_view letters) { out_ += letters.copy(out_, letters.size()); }

  void unmark(Span span) {
    for (std::size_t at = span.begin; at < span.end;) {
      const std::size_t count = std::min(span.end - at, 64 - (at % 64));
      kept_[at / 64] &= ~((~std::uint64_t{0} >> (64 - count)) << (at % 64));
      at += count;
    }
  }

  void add_text() {
    for (std::size_t at = 0; at < text_.size();) {
      at = add_ascii(at);
      while (at < text_.size() && !is_ascii(text_[at])) {
        const CodePoint character = with_following_jamo(text_, at, code_point_at(text_, at));
        add(character, at);
        at += character.size;
      }
    }
  }

  void add(CodePoint character, std::size_t at) {
    Known& known = known_[character.value % known_.size()];
    if (known.code_point != character.value) {
      const std::string letters = letters_of(character.value);
      known = {character.value, static_cast<std::uint8_t>(std::min(letters.size(), known.letters.size()))};
      std::memcpy(known.letters.data(), letters.data(), known.size);
    }
    const std::size_t size = std::min<std::size_t>(known.size, character.size);
    std::memcpy(out_, known.letters.data(), known.letters.size());
    out_ += size;
    mark(at, (1U << size) - 1);
  }

 private:
  /// Stops at the first byte beyond ASCII.
  std::size_t add_ascii(std::size_t at) {
    const std::size_t end = text_.size();
    char* out = out_;
    const char* const text = text_.data();
    std::array<char, Sixteen::kSize> small{};
    while (at + Sixteen::kSize <= end) {
      const Sixteen bytes(text + at);
      const Sixteen lowered = bytes.lowered();
      const unsigned keep = (lowered.between('a', 'z') | bytes.between('0', '9')).high_bits();
      lowered.write_to(small.data());
      if (bytes.high_bits() != 0) [[unlikely]] {
        const auto size = static_cast<std::size_t>(std::countr_zero(bytes.high_bits()));
        out_ = compact_(small.data(), keep & ((1U << size) - 1), out);
        mark(at, keep & ((1U << size) - 1));
        return at + size;
      }
      out = compact_(small.data(), keep, out);
      mark(at, keep);
      at += Sixteen::kSize;
    }
    for (; at < end && is_ascii(text[at]); ++at) {
      if (!is_alnum(text[at])) continue;
      *out++ = to_lower(text[at]);
      mark(at, 1);
    }
    out_ = out;
    return at;
  }

  void mark(std::size_t at, std::uint64_t bits) {
    kept_[at / 64] |= bits << (at % 64);
    kept_[(at / 64) + 1] |= (bits >> 1) >> (63 - (at % 64));
  }

  struct Known {
    char32_t code_point = 0;
    std::uint8_t size = 0;
    std::array<char, 4> letters{};
  };

  std::string_view text_;
  char* out_;
  std::uint64_t* kept_;
  Compactor compact_ = best_compactor();
  std::array<Known, 256> known_{};  ///< Looking a character up is slow, and a text uses few.
};

}  // namespace

Letters::Letters(std::string_view text, View view) : text_(text), view_(View::Source), kept_((text.size() / 64) + 2) {
  bytes_.resize_and_overwrite(text.size() + Sixteen::kSize, [&](char* out, std::size_t) {
    LetterWriter writer(text, out, kept_.data());
    writer.add_text();
    return static_cast<std::size_t>(writer.end() - out);
  });
  count_kept();
  if (view == View::Rendered) *this = rendered();
}

Letters::Letters(std::string_view text, std::vector<std::uint64_t> kept)
    : text_(text), view_(View::Rendered), kept_(std::move(kept)) {}

Letters Letters::rendered() const {
  Letters shown(text_, kept_);
  shown.bytes_.resize_and_overwrite(text_.size() + Sixteen::kSize, [&](char* out, std::size_t) {
    LetterWriter writer(text_, out, shown.kept_.data());
    for (std::size_t at = 0; at < text_.size();) {
      const Span hidden = next_hidden(text_, at);
      writer.copy(Span{letters_before(at), letters_before(hidden.begin)}.in(bytes_));
      at = std::min(hidden.end, text_.size());
      writer.unmark({hidden.begin, at});
      if (const auto entity = hidden.empty() ? std::nullopt : entity_at(text_, hidden.begin)) {
        writer.add(*entity, hidden.begin);
      }
    }
    return static_cast<std::size_t>(writer.end() - out);
  });
  shown.count_kept();
  return shown;
}

void Letters::count_kept() {
  kept_before_.reserve(kept_.size());
  for (std::uint32_t count = 0; const std::uint64_t word : kept_) {
    kept_before_.push_back(count);
    count += static_cast<std::uint32_t>(std::popcount(word));
  }
}

std::size_t Letters::letters_before(std::size_t offset) const {
  const std::uint64_t below = (std::uint64_t{1} << (offset % 64)) - 1;
  return kept_before_[offset / 64] + static_cast<std::size_t>(std::popcount(kept_[offset / 64] & below));
}

std::size_t Letters::source_of(std::size_t letter) const {
  const auto word = static_cast<std::size_t>(std::ranges::upper_bound(kept_before_, letter) - kept_before_.begin()) - 1;
  std::uint64_t bits = kept_[word];
  for (std::size_t skipped = kept_before_[word]; skipped < letter; ++skipped) bits &= bits - 1;
  return (word * 64) + static_cast<std::size_t>(std::countr_zero(bits));
}

Span Letters::source_of(Span letters) const {
  Span span{source_of(letters.begin), source_of(letters.end - 1) + 1};
  for (std::size_t back = 1; view_ == View::Rendered && back <= std::min<std::size_t>(4, span.end); ++back) {
    if (const auto entity = entity_at(text_, span.end - back); entity && entity->size > back) {
      span.end += entity->size - back;
      break;
    }
  }
  return whole_clusters(text_, span);
}

}  // namespace stet::anchor
