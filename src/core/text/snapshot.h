#pragma once
#include <string>

#include "core/base/hash.h"
#include "core/base/shape.h"
#include "core/text/encoding.h"

namespace stet {

/// A named text at a revision: a file, an editor's buffer or a stored document. Jobs see only these.
struct Snapshot {
  std::string name;  ///< For a file, its path from the root; absolute if the user named one outside it.
  std::string text;
  Encoding encoding = Encoding::Utf8;
  bool exists = true;        ///< False for a name that is still free.
  bool via_symlink = false;  ///< It was asked for by the name of a link to it.

  [[nodiscard]] std::string revision() const { return hash_hex(text); }
  bool operator==(const Snapshot& other) const {
    return name == other.name && exists == other.exists && encoding == other.encoding && text == other.text;
  }
};
BOOST_DESCRIBE_STRUCT(Snapshot, (), (name, text, encoding, exists))

}  // namespace stet
