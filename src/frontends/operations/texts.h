// A text that a client sends. Nothing of it is kept, and offsets count its UTF-16 units.
#pragma once
#include <optional>
#include <string>

#include "core/text/snapshot.h"
#include "frontends/operations/fields.h"

namespace stet::operations {

struct SentText {
  std::string text;
  std::optional<std::string> path;
  std::string language;
  static constexpr auto kFields = std::to_array<FieldNote>({
      required("text"),
      {"path", "A name that tells the text's language. It is never opened."},
  });

  [[nodiscard]] Snapshot snapshot() const;
};
BOOST_DESCRIBE_STRUCT(SentText, (), (text, path, language))

}  // namespace stet::operations
