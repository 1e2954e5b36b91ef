#include "core/text/encoding_guess.h"

#include <fmt/format.h>
#include <uchardet/uchardet.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/charset.h"
#include "core/text/lines.h"

namespace stet {
namespace {

constexpr std::size_t kSampleBytes = 32768;
/// Double-byte sets have so much structure that three characters tell them apart.
constexpr std::size_t kEnoughDoubleByteEvidence = 6;

/// Sets that share most of their letters, so that many files fit both.
struct Siblings {
  std::string_view one;
  std::string_view other;
  bool is_latin = false;  ///< Its text looks like words in Windows-1252 too.
};
constexpr auto kSiblings = std::to_array<Siblings>({{"windows-1250", "iso-8859-2", true},
                                                    {"windows-1250", "iso-8859-16", true},
                                                    {"windows-1254", "iso-8859-9", true},
                                                    {"windows-1257", "iso-8859-13", true},
                                                    {"windows-1253", "iso-8859-7"},
                                                    {"windows-1255", "iso-8859-8"},
                                                    {"windows-1251", "mac-cyrillic"},
                                                    {"koi8-r", "koi8-u"},
                                                    {"windows-874", "tis-620"},
                                                    {"gb18030", "gbk"},
                                                    {"uhc", "euc-kr"},
                                                    {"cp932", "sjis"}});

std::string detected_in(std::string_view sample) {
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), sample.data(), sample.size());
  uchardet_data_end(detector.get());
  const auto known = encoding_named(uchardet_get_charset(detector.get()), Encoding::Basis::Guessed);
  const bool says_little = !known || known->name.starts_with("utf-") || known->name == "ascii" ||
                           known->name == "iso-8859-1" || known->name == "iso-8859-15";
  return says_little ? "windows-1252" : known->name;
}

/// The lines that tell anything, as the detector is slow.
std::string telling_lines(std::string_view bytes) {
  std::string sample;
  for (const std::string_view line : split_lines(bytes)) {
    const auto first = static_cast<std::size_t>(std::ranges::find_if_not(line, is_ascii) - line.begin());
    if (first < line.size()) sample += line.substr(first < kSampleBytes / 2 ? 0 : first - 1, kSampleBytes);
    if (sample.size() >= kSampleBytes) break;
  }
  return sample;
}

/// What would be the characters of a double-byte set, repeated until the detector has enough to answer.
std::string repeated_pairs(std::string_view sample) {
  std::string pairs;
  for (std::size_t at = 0; at < sample.size(); ++at) {
    if (!is_ascii(sample[at])) pairs += sample.substr(at++, 2);
  }
  while (!pairs.empty() && pairs.size() < 256) pairs += pairs;
  return pairs;
}

/// In a legacy encoding, hardly any run of bytes outside ASCII is valid UTF-8.
bool is_damaged_utf8(std::string_view bytes) {
  std::ptrdiff_t valid_runs_ahead = 0;
  for (auto run = bytes.begin(); (run = std::find_if_not(run, bytes.end(), is_ascii)) != bytes.end();) {
    const auto end = std::find_if(run, bytes.end(), is_ascii);
    valid_runs_ahead += is_valid_utf8({run, end}) ? 1 : -1;
    run = end;
  }
  return valid_runs_ahead >= 0 || Charset::named("utf-8")->read(bytes).strays * 8 <= evidence_in(bytes);
}

/// uchardet takes much short French, Spanish or Italian for something else, so Windows-1252 is weighed by itself.
struct WesternLook {
  bool has_words = false;         ///< Letters and signs stand where writing has them.
  bool has_one_alphabet = false;  ///< One Western language has all of the letters.
};

WesternLook western_look_of(std::string_view text) {
  constexpr auto kAlphabets =
      std::to_array<std::u32string_view>({U"àâæçèéêëîïôœùûüÿ", U"àáâãäåçèéêëíîïñóôöúüß", U"àáâãçéêíóôõúü",
                                          U"àçèéíïòóúü", U"àèéìòóù", U"åæéøóô", U"áæðéíóöúýþ"});
  constexpr std::u32string_view kPunctuation = U"‘’“”«»–—…·´•×\u00A0\u00AD";
  constexpr std::u32string_view kNeverWritten = U"ƒˆ˜¨¯¸¤¦¬\uFFFD";
  constexpr std::u32string_view kNeverBesideLetters = U"¹³¼¾±¶¥";
  const auto is_in = [](char32_t c, utf8proc_category_t category) {
    return utf8proc_category(static_cast<utf8proc_int32_t>(c)) == category && c != U'µ';
  };
  const auto is_letter = [&](char32_t c) { return is_in(c, UTF8PROC_CATEGORY_LL) || is_in(c, UTF8PROC_CATEGORY_LU); };
  std::set<char32_t> letters;
  std::size_t count = 0;
  std::size_t odd = 0;
  std::size_t run = 0;
  char32_t before = 0;
  for (std::size_t at = 0; at < text.size();) {
    const auto [c, size] = code_point_at(text, at);
    at += size;
    const char32_t after = at < text.size() ? code_point_at(text, at).value : 0;
    count += c < 0x80 ? 0 : 1;
    run = c < 0x80 || kPunctuation.contains(c) ? 0 : run + 1;
    if (run > 0) {
      const bool is_misplaced = is_letter(c) ? is_in(c, UTF8PROC_CATEGORY_LU) && is_in(before, UTF8PROC_CATEGORY_LL)
                                             : is_letter(before) && is_letter(after);
      odd += is_misplaced || run > 3 || kNeverWritten.contains(c) ? 1 : 0;
      if (is_letter(c) || (kNeverBesideLetters.contains(c) && (is_letter(before) || is_letter(after)))) {
        letters.insert(static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(c))));
      }
    }
    before = c;
  }
  const auto has_them_all = [&](std::u32string_view alphabet) {
    return std::ranges::all_of(letters, [&](char32_t letter) { return alphabet.contains(letter); });
  };
  return {odd * 20 <= count, std::ranges::any_of(kAlphabets, has_them_all)};
}

/// Nothing if it has a stray byte or a C1 control, which no text has.
std::optional<std::string> clean_reading(std::string_view name, std::string_view bytes) {
  auto charset = Charset::named(std::string(name));
  if (!charset) return std::nullopt;
  auto [text, strays] = charset->read(bytes);
  const auto is_control = [](unsigned char lead, unsigned char next) { return lead == 0xC2 && next < 0xA0; };
  if (strays > 0 || std::ranges::adjacent_find(text, is_control) != text.end()) return std::nullopt;
  return std::move(text);
}

bool is_double_byte(const std::string& name) {
  const auto charset = Charset::named(name);
  return charset && !charset->is_single_byte();
}

}  // namespace

std::size_t evidence_in(std::string_view bytes) {
  return bytes.size() - static_cast<std::size_t>(std::ranges::count_if(bytes, is_ascii));
}

Encoding guess_encoding(std::string_view bytes) {
  Encoding guess{.basis = Encoding::Basis::Guessed};
  if (is_damaged_utf8(bytes)) return guess;
  const std::string sample = telling_lines(bytes);
  guess.name = detected_in(sample);
  const auto siblings_of = [](const std::string& name) {
    return std::ranges::find_if(kSiblings,
                                [&](const Siblings& pair) { return pair.one == name || pair.other == name; });
  };

  auto western = Charset::named("windows-1252");
  const WesternLook look = western_look_of(western ? western->read(sample).text : "");
  const bool is_other_latin = siblings_of(guess.name) != kSiblings.end() && siblings_of(guess.name)->is_latin;
  const bool is_surely_double_byte = is_double_byte(guess.name) && evidence_in(sample) >= kEnoughDoubleByteEvidence &&
                                     clean_reading(guess.name, bytes);
  if (look.has_words && (look.has_one_alphabet || !is_other_latin) && !is_surely_double_byte) {
    return {.name = "windows-1252", .basis = Encoding::Basis::Guessed};
  }

  bool is_sure = is_surely_double_byte || (evidence_in(sample) >= kEnoughEvidence && guess.name != "windows-1252");
  if (!is_sure && !look.has_words) {
    const std::string second = detected_in(repeated_pairs(sample));
    if (is_double_byte(second) && clean_reading(second, bytes)) guess.name = second;
  }
  auto reading = clean_reading(guess.name, bytes);
  if (const auto pair = siblings_of(guess.name); pair != kSiblings.end()) {
    const std::string_view sibling = pair->one == guess.name ? pair->other : pair->one;
    auto other_reading = clean_reading(sibling, bytes);
    if (reading && reading == other_reading) guess.rival = sibling;
    if (!reading && other_reading) std::tie(guess.name, reading) = std::pair(sibling, std::move(other_reading));
  }
  if (!is_sure || !reading) guess.doubt = fmt::format("is not UTF-8, and {} is only a guess", guess.name);
  return guess;
}

}  // namespace stet
