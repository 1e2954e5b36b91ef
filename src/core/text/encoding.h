// From stored bytes to core text and back, without loss.
#pragma once
#include <string>
#include <string_view>

#include "core/base/enums.h"
#include "core/base/error.h"

namespace stet {

/// Both UTF-16 forms have a BOM.
enum class Encoding { Utf8, Utf8Bom, Utf16Le, Utf16Be, Windows1252 };
constexpr auto spellings_of(Encoding /*tag*/) {
  return std::to_array<std::string_view>({"utf-8", "utf-8-bom", "utf-16le", "utf-16be", "windows-1252"});
}

struct DecodedText {
  std::string text;  ///< UTF-8 without the BOM, with its line ends intact.
  Encoding encoding = Encoding::Utf8;
};

/// Fails (Usage) on binary data. The message reads well after a file's name.
[[nodiscard]] Result<DecodedText> decode(std::string bytes);
/// Refuses a character that the encoding cannot hold, naming it and its line.
[[nodiscard]] Result<std::string> encode(std::string_view text, Encoding encoding);

}  // namespace stet
