#include "core/text/encoding.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/utf8.h"
#include "core/text/lines.h"

namespace stet {
namespace {

constexpr std::string_view kUtf8Bom = "\xEF\xBB\xBF";
constexpr std::string_view kUtf16LeBom = "\xFF\xFE";
constexpr std::string_view kUtf16BeBom = "\xFE\xFF";
/// Bytes 0x80 to 0x9F. The five that Windows leaves unassigned stand for themselves, so every byte comes back.
constexpr std::u32string_view kWindows1252High = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
static_assert(kWindows1252High.size() == 32);

std::unexpected<Error> not_text(std::string message) {
  return fail(ErrorKind::Usage, std::move(message), "Stet reads text in UTF-8, UTF-16 with a BOM, or Windows-1252.");
}

Result<DecodedText> decode_utf16(std::string_view bytes, Encoding encoding) {
  if (bytes.size() % 2 != 0) return not_text("starts like UTF-16 but ends in half a character");
  const std::size_t high = encoding == Encoding::Utf16Le ? 1 : 0;
  const auto unit_at = [&](std::size_t at) -> char32_t {
    if (at >= bytes.size()) return 0;
    return static_cast<unsigned char>(bytes[at + high]) << 8 | static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  DecodedText decoded{{}, encoding};
  for (std::size_t at = 2; at < bytes.size(); at += 2) {
    char32_t value = unit_at(at);
    if (value >> 10 == 0x36 && unit_at(at + 2) >> 10 == 0x37) {
      at += 2;
      value = 0x10000 + ((value & 0x3FF) << 10 | (unit_at(at) & 0x3FF));
    } else if (value == 0 || value >> 11 == 0x1B) {
      return not_text("starts like UTF-16 but is binary or damaged");
    }
    append_utf8(decoded.text, value);
  }
  return decoded;
}

Result<DecodedText> decode_windows_1252(std::string_view bytes) {
  // Any bytes at all are valid here, so control characters are the only sign of binary data.
  const auto controls =
      std::ranges::count_if(bytes, [](unsigned char c) { return c < '\t' || (c > '\r' && c < 0x1A); });
  if (static_cast<std::size_t>(controls) * 50 > bytes.size()) return not_text("is a binary file");
  DecodedText decoded{{}, Encoding::Windows1252};
  for (const unsigned char byte : bytes) {
    append_utf8(decoded.text, byte >= 0x80 && byte < 0xA0 ? kWindows1252High[byte - 0x80] : byte);
  }
  return decoded;
}

std::string encode_utf16(std::string_view text, Encoding encoding) {
  std::string bytes;
  const auto append_unit = [&](char32_t unit) {
    const auto high = static_cast<char>(unit >> 8);
    const auto low = static_cast<char>(unit);
    bytes.append(encoding == Encoding::Utf16Le ? std::string{low, high} : std::string{high, low});
  };
  append_unit(0xFEFF);
  for (std::size_t at = 0; at < text.size();) {
    const auto [value, size] = code_point_at(text, at);
    if (value >= 0x10000) append_unit(0xD800 + ((value - 0x10000) >> 10));
    append_unit(value >= 0x10000 ? 0xDC00 + (value & 0x3FF) : value);
    at += size;
  }
  return bytes;
}

Result<std::string> encode_windows_1252(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size();) {
    const auto [value, size] = code_point_at(text, at);
    if (value < 0x80 || (value >= 0xA0 && value <= 0xFF)) {
      bytes += static_cast<char>(value);
    } else if (const auto index = kWindows1252High.find(value); index != std::u32string_view::npos) {
      bytes += static_cast<char>(0x80 + index);
    } else {
      return fail(ErrorKind::Refused,
                  fmt::format("is in Windows-1252, which cannot hold \"{}\" (U+{:04X}) on line {}",
                              text.substr(at, size), static_cast<unsigned>(value), LineIndex(text).line_of(at)),
                  "Use another character, or save the file as UTF-8 first.");
    }
    at += size;
  }
  return bytes;
}

}  // namespace

Result<DecodedText> decode(std::string bytes) {
  if (bytes.starts_with(kUtf16LeBom)) return decode_utf16(bytes, Encoding::Utf16Le);
  if (bytes.starts_with(kUtf16BeBom)) return decode_utf16(bytes, Encoding::Utf16Be);
  if (bytes.contains('\0')) return not_text("is a binary file");
  if (!is_valid_utf8(bytes)) return decode_windows_1252(bytes);
  if (!bytes.starts_with(kUtf8Bom)) return DecodedText{std::move(bytes), Encoding::Utf8};
  bytes.erase(0, kUtf8Bom.size());
  return DecodedText{std::move(bytes), Encoding::Utf8Bom};
}

Result<std::string> encode(std::string_view text, Encoding encoding) {
  if (text.contains('\0') || !is_valid_utf8(text)) {
    return fail(ErrorKind::Refused, "would hold a NUL or a broken character, and so no longer be text",
                "Remove it from the new text.");
  }
  switch (encoding) {
    case Encoding::Utf8:
      return std::string(text);
    case Encoding::Utf8Bom:
      return std::string(kUtf8Bom).append(text);
    case Encoding::Utf16Le:
    case Encoding::Utf16Be:
      return encode_utf16(text, encoding);
    case Encoding::Windows1252:
      return encode_windows_1252(text);
  }
  std::unreachable();
}

}  // namespace stet
