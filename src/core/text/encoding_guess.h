// The encoding of bytes that are not UTF-8 and declare nothing: uchardet's answer, and how far to trust it.
#pragma once
#include <cstddef>
#include <string_view>

#include "core/text/encoding.h"

namespace stet {

/// The bytes outside ASCII, which are all that tells encodings apart.
[[nodiscard]] std::size_t evidence_in(std::string_view bytes);
/// With less, uchardet often takes one single-byte set for another, and bytes may be valid UTF-8 by chance.
inline constexpr std::size_t kEnoughEvidence = 16;

[[nodiscard]] Encoding guess_encoding(std::string_view bytes);

}  // namespace stet
