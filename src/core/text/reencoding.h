// From changed text back to stored bytes. Only what is new is converted: every other byte is copied, so stray bytes and
// second spellings of a character stand.
#pragma once
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/text/change_set.h"
#include "core/text/encoding.h"
#include "core/text/offset_pairs.h"

namespace stet {

/// A text with the bytes that it was decoded from.
struct EncodedText {
  std::string_view text;
  std::string_view bytes;
  const Encoding& encoding;
};

[[nodiscard]] OffsetPairs offset_pairs_of(const EncodedText& file);

/// Refuses a NUL and broken UTF-8.
[[nodiscard]] Result<> check_is_text(std::string_view text);

/// Refuses unless the result is sure to read back as the changed text. The message reads well after a file's name.
/// Text that comes back from `earlier`, a former state of the file, gets the bytes that it had there.
[[nodiscard]] Result<std::string> reencode(const EncodedText& file, const ChangeSet& changes,
                                           const EncodedText* earlier = nullptr);

}  // namespace stet
