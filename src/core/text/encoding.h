// From stored bytes to core text. A BOM decides the encoding, else a declaration, else valid UTF-8, else a guess.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "core/base/error.h"

namespace stet {

struct Encoding {
  enum class Basis { Evident, Named, Declared, Guessed };

  std::string name = "utf-8";  ///< In lower case, and known to iconv.
  std::string_view bom;        ///< A constant: what the file starts with, or will once it has any text.
  Basis basis = Basis::Evident;
  std::string rival;  ///< Another encoding that reads the file the same. New text must mean the same in both.
  std::string doubt;  ///< Why it may be wrong, worded to follow the file's name. Only ASCII may then be added.

  /// "utf-8", "utf-8-bom", "utf-16le", "windows-1251".
  [[nodiscard]] std::string label() const { return name == "utf-8" && !bom.empty() ? "utf-8-bom" : name; }
  bool operator==(const Encoding&) const = default;
};

/// By a name as iconv, git, EditorConfig or Python spell it. `Named` is for the user's `--encoding`.
[[nodiscard]] std::optional<Encoding> encoding_named(std::string_view name, Encoding::Basis basis);

/// Valid UTF-8 without the NULs of UTF-16 or the escapes of ISO-2022.
[[nodiscard]] bool is_plain_utf8(std::string_view bytes);

struct DecodedText {
  std::string text;  ///< UTF-8 without the BOM, with its line ends intact. A stray byte reads as U+FFFD.
  Encoding encoding;
  std::optional<std::string> bytes;  ///< Those that were decoded, unless they are the text itself.
};

/// Fails (Usage) on binary data. The message reads well after a file's name.
[[nodiscard]] Result<DecodedText> decode(std::string bytes, const std::optional<Encoding>& declared = {});

}  // namespace stet
