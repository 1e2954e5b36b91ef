#include "core/text/encoding_guess.h"

#include <fmt/format.h>
#include <uchardet/uchardet.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/base/regex.h"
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

/// Whether letters and signs stand where writing has them. Other scripts read as "Ïðèâåò" or "ƒ\ƒt" in Windows-1252.
bool has_words(std::string_view western) {
  static const Regex kOdd(R"((?x) (?=([^\x00-\x7F‘’“”«»–—…·´•×\xA0\xAD])) (?:
      (?<=\p{Ll}) \p{Lu} | (?<=\p{L}) [\P{L}µ] (?=\p{L}) | (?<=(?1){3}) . | [ƒˆ˜¨¯¸¤¦¬\x{FFFD}]))");
  static const Regex kAny(R"([^\x00-\x7F])");
  return kOdd.search_all(western).size() * 20 <= kAny.search_all(western).size();
}

/// Whether one Western language has all of the letters. Czech reads as "pøítel" and Polish as "ma³y".
bool has_one_alphabet(std::string_view western) {
  constexpr std::array kAlphabets{
      "àâæçèéêëîïôœùûüÿ", "àáâãäåçèéêëíîïñóôöúüß", "àáâãçéêíóôõúü", "àçèéíïòóúü", "àèéìòóù", "åæéøóô", "áæðéíóöúýþ"};
  return std::ranges::any_of(kAlphabets, [&](const char* letters) {
    constexpr std::string_view kForeign = R"((?![a-zA-Zµ]|(?i)[{}])\p{{L&}}|\p{{L}}[¹³¼¾±¶¥]|[¹³¼¾±¶¥]\p{{L}})";
    return !Regex(fmt::format(kForeign, letters)).search(western);
  });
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

const Siblings* siblings_of(std::string_view name) {
  const auto* found =
      std::ranges::find_if(kSiblings, [&](const Siblings& pair) { return pair.one == name || pair.other == name; });
  return found == kSiblings.end() ? nullptr : found;
}

/// The detector's answer, or its sibling if only that fits the bytes.
Encoding fitted(const std::string& name, std::string_view bytes, bool is_sure) {
  Encoding guess{.name = name, .basis = Encoding::Basis::Guessed};
  const auto reading = clean_reading(name, bytes);
  bool fits = reading.has_value();
  if (const Siblings* pair = siblings_of(name)) {
    const std::string_view sibling = pair->one == name ? pair->other : pair->one;
    const auto other_reading = clean_reading(sibling, bytes);
    if (other_reading && !reading) guess.name = sibling;
    // A Latin set of Windows differs from ISO's in a few letters, and only the bytes that ISO's lacks prove it.
    const bool is_unproven = pair->is_latin && name == pair->one;
    if (reading && other_reading && (reading == other_reading || is_unproven)) guess.rival = sibling;
    fits |= other_reading.has_value();
  }
  if (!is_sure || !fits) guess.doubt = fmt::format("is not UTF-8, and {} is only a guess", guess.name);
  return guess;
}

}  // namespace

std::size_t evidence_in(std::string_view bytes) {
  return bytes.size() - static_cast<std::size_t>(std::ranges::count_if(bytes, is_ascii));
}

Encoding guess_encoding(std::string_view bytes) {
  if (is_damaged_utf8(bytes)) return {.basis = Encoding::Basis::Guessed};
  const std::string sample = telling_lines(bytes);
  const std::string name = detected_in(sample);
  if (is_double_byte(name) && evidence_in(sample) >= kEnoughDoubleByteEvidence && clean_reading(name, bytes)) {
    return fitted(name, bytes, true);
  }

  // uchardet takes one Western text in ten for something else, however long it is.
  auto charset = Charset::named("windows-1252");
  const std::string western = charset ? charset->read(sample).text : "";
  const bool is_wordy = has_words(western);
  const bool is_other_latin = siblings_of(name) != nullptr && siblings_of(name)->is_latin;
  if (is_wordy && (!is_other_latin || has_one_alphabet(western))) {
    return {.name = "windows-1252", .basis = Encoding::Basis::Guessed};
  }

  // One capital letter can tip it from Windows-1251 to the Mac's set, which is hardly ever right.
  const bool is_sure = evidence_in(sample) >= kEnoughEvidence && name != "windows-1252" && name != "mac-cyrillic";
  if (is_sure || is_wordy) return fitted(name, bytes, is_sure);
  const std::string second = detected_in(repeated_pairs(sample));
  return fitted(is_double_byte(second) && clean_reading(second, bytes) ? second : name, bytes, false);
}

}  // namespace stet
