#include "core/text/encoding.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/base/word_list.h"
#include "core/text/charset.h"
#include "core/text/encoding_guess.h"

namespace stet {
namespace {

using NamePair = std::pair<std::string_view, std::string_view>;

/// UTF-32's come first, since one of them starts like UTF-16's.
constexpr auto kBoms = std::to_array<NamePair>({{"utf-8", "\xEF\xBB\xBF"},
                                                {"utf-32le", {"\xFF\xFE\0\0", 4}},
                                                {"utf-32be", {"\0\0\xFE\xFF", 4}},
                                                {"utf-16le", "\xFF\xFE"},
                                                {"utf-16be", "\xFE\xFF"},
                                                {"iso-2022-kr", "\x1B$)C"}});

/// Names without their signs. iconv's own Shift-JIS has no backslash and no tilde.
constexpr auto kOtherNames = std::to_array<NamePair>({{"utf8", "utf-8"},
                                                      {"utf8sig", "utf-8-bom"},
                                                      {"utf16", "utf-16le-bom"},
                                                      {"utf16le", "utf-16le"},
                                                      {"utf16be", "utf-16be"},
                                                      {"utf32", "utf-32le-bom"},
                                                      {"iso2022kr", "iso-2022-kr-bom"},
                                                      {"cp1252", "windows-1252"},
                                                      {"macroman", "macintosh"},
                                                      {"shiftjis", "cp932"},
                                                      {"sjis", "cp932"}});

std::unexpected<Error> not_text(std::string message) {
  return fail(ErrorKind::Usage, std::move(message),
              "Stet reads only text. For UTF-16 without a BOM, name the encoding with --encoding.");
}

bool is_wide(const Encoding& encoding) {
  return encoding.name.starts_with("utf-16") || encoding.name.starts_with("utf-32");
}

/// Almost any bytes are valid in a legacy encoding, so control characters are the only sign of binary data.
bool has_many_controls(std::string_view bytes) {
  const auto controls =
      std::ranges::count_if(bytes, [](unsigned char c) { return c < '\t' || (c > '\r' && c < 0x1A); });
  return static_cast<std::size_t>(controls) * 50 > bytes.size();
}

/// One flag or one pattern covers many files, and some of them may plainly be UTF-8.
std::optional<Encoding> held_against(Encoding declared, std::string_view bytes) {
  if (declared.name == "utf-8" || bytes.contains('\0') || !is_valid_utf8(bytes)) return declared;
  if (is_wide(declared) && bytes.contains('\n')) return std::nullopt;
  const std::size_t evidence = evidence_in(bytes);
  if (declared.basis == Encoding::Basis::Named)
    return evidence < kEnoughEvidence ? std::optional(declared) : std::nullopt;
  if (evidence > 0) declared.doubt = fmt::format("is declared to be in {}, but looks like UTF-8", declared.name);
  return declared;
}

/// What Python, Ruby, Emacs, XML, HTML, CSS and LaTeX read at the top of a file. It is often left behind when a file is
/// converted, so it yields to UTF-8 that is plain to see.
std::optional<Encoding> declared_inside(std::string_view bytes) {
  constexpr std::size_t kHeadBytes = 1024;
  std::string head(bytes.substr(0, kHeadBytes));
  if (!head.contains("coding") && !head.contains("charset") && !head.contains("inputenc")) return std::nullopt;
  std::ranges::replace_if(head, [](unsigned char c) { return c >= 0x80; }, '?');
  static const Regex kDeclaration(
      R"((?|\A(?:#.*\n)?\h*(?:#|%|;|//|/\*|\.\.)(?:.*-\*-.*|\h*(?:vim:.*file)?(?:en)?)coding[:=]\h*([\w.-]+))"
      R"(|\A<\?xml\s[^>]*encoding=["']([\w.-]+)|\A@charset\h"([\w.-]+))"
      R"(|\A\s*<(?i:!doctype|html|head|meta|\?xml)(?s:.*?)(?i:charset)=["']?([\w.-]+))"
      R"(|\A(?:\s|%.*)*+\\documentclass(?s:.*?)\n\h*\\usepackage\[(\w+)\]\{inputenc\}))");
  const auto found = kDeclaration.search(head);
  auto encoding = found ? encoding_named((*found)[1], Encoding::Basis::Declared) : std::nullopt;
  if (!encoding || encoding->name.starts_with("utf") || (is_valid_utf8(bytes) && evidence_in(bytes) > 0))
    return std::nullopt;
  // Windows' editors, like browsers, take Latin-1 for Windows-1252, whose signs lie where Latin-1 has controls.
  const bool is_latin_1 = is_among(replace_all(encoding->name, "-", ""), "latin1 iso88591");
  const bool has_signs = std::ranges::any_of(bytes, [](unsigned char c) { return c >= 0x80 && c < 0xA0; });
  const bool is_for_browsers = head.contains("charset") && !head.starts_with("<?xml");
  if (is_latin_1 && (has_signs || is_for_browsers)) encoding->name = "windows-1252";
  return encoding;
}

std::optional<Encoding> stated_encoding(std::string_view bytes, const std::optional<Encoding>& declared) {
  for (const auto& [name, bom] : kBoms) {
    if (bytes.starts_with(bom)) return Encoding{std::string(name), bom};
  }
  auto encoding = declared ? held_against(*declared, bytes) : declared_inside(bytes);
  if (encoding && !bytes.empty()) encoding->bom = {};
  return encoding;
}

}  // namespace

std::optional<Encoding> encoding_named(std::string_view name, Encoding::Basis basis) {
  // A slash would bring in iconv's //TRANSLIT and //IGNORE.
  const auto is_allowed = [](char c) { return is_alnum(c) || std::string_view("-_.:").contains(c); };
  if (!std::ranges::all_of(name, is_allowed) || std::ranges::none_of(name, is_alnum)) return std::nullopt;
  Encoding encoding{.name = replace_all(to_lower(name), "_", "-"), .basis = basis};
  const std::string bare = replace_all(encoding.name, "-", "");
  const auto other = std::ranges::find(kOtherNames, bare, &NamePair::first);
  if (other != kOtherNames.end()) encoding.name = other->second;
  for (const auto& [marked, bom] : kBoms) {
    if (encoding.name == fmt::format("{}-bom", marked)) return Encoding{std::string(marked), bom, basis};
  }
  for (const std::string& spelling : {encoding.name, bare, to_lower(name)}) {
    if (Charset::named(spelling)) return Encoding{.name = spelling, .basis = basis};
  }
  return std::nullopt;
}

bool is_plain_utf8(std::string_view bytes) {
  return is_valid_utf8(bytes) && !bytes.contains('\0') && !bytes.contains('\x1B');
}

Result<DecodedText> decode(std::string bytes, const std::optional<Encoding>& declared) {
  std::optional<Encoding> encoding = stated_encoding(bytes, declared);
  const bool is_narrow = !encoding || !is_wide(*encoding);
  if (is_narrow && bytes.contains('\0')) return not_text("is a binary file");
  const std::string_view body = std::string_view(bytes).substr(encoding && !bytes.empty() ? encoding->bom.size() : 0);
  if ((!encoding || encoding->name == "utf-8") && is_valid_utf8(body)) {
    if (body.size() == bytes.size()) return DecodedText{std::move(bytes), encoding.value_or(Encoding())};
    return DecodedText{std::string(body), *std::move(encoding), std::move(bytes)};
  }
  if (!encoding && has_many_controls(body)) return not_text("is a binary file");
  if (!encoding) encoding = guess_encoding(body);
  auto charset = Charset::named(encoding->name);
  if (!charset) {
    return fail(ErrorKind::Io, fmt::format("is in {}, which this system's iconv cannot convert", encoding->name),
                "Install the C library's gconv modules, or save the file as UTF-8.");
  }
  auto [text, strays] = charset->read(body);
  if (!is_narrow && (strays > 0 || text.contains('\0'))) {
    return not_text(fmt::format("should be in {}, but is binary or damaged", encoding->name));
  }
  if (text.contains('\0') || !is_valid_utf8(text) || (is_narrow && strays > 0 && has_many_controls(body))) {
    return not_text("is a binary file");
  }
  return DecodedText{std::move(text), *std::move(encoding), std::move(bytes)};
}

}  // namespace stet
