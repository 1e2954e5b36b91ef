#pragma once
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/hash.h"
#include "core/base/shape.h"
#include "core/text/change_set.h"
#include "core/text/encoding.h"
#include "core/text/offset_pairs.h"

namespace stet {

/// How a text is kept in its file.
struct Storage {
  Encoding encoding;
  std::shared_ptr<const std::string> bytes;  ///< Null if they are the text itself.
  bool is_notebook = false;                  ///< The text is its cells, and not its JSON.
  bool is_recalled = false;  ///< It comes from a record, which keeps only what `--encoding` named. Read the file again.

  [[nodiscard]] std::string named_encoding() const {
    return encoding.basis == Encoding::Basis::Named ? encoding.name : "";
  }
  bool operator==(const Storage& other) const {
    return encoding == other.encoding && (bytes && other.bytes ? *bytes == *other.bytes : bytes == other.bytes);
  }
};

template <>
struct StandIn<Storage> {
  using Type = std::string;
  static Type of(const Storage& storage) { return storage.named_encoding(); }
  static Storage back(const Type& name) {
    return {.encoding = encoding_named(name, Encoding::Basis::Named).value_or(Encoding()), .is_recalled = true};
  }
};

/// A named text at a revision: a file, an editor's buffer or a stored document. Jobs see only these.
struct Snapshot {
  std::string name;  ///< For a file, its path from the root; absolute if the user named one outside it.
  std::string text;
  Storage storage;
  bool exists = true;        ///< False for a name that is still free.
  bool via_symlink = false;  ///< It was asked for by the name of a link to it.

  [[nodiscard]] std::string revision() const { return hash_hex(text); }
  [[nodiscard]] std::string_view bytes() const { return storage.bytes ? *storage.bytes : text; }
  bool operator==(const Snapshot& other) const {
    return name == other.name && exists == other.exists && storage == other.storage && text == other.text;
  }
  static constexpr auto kFields = std::to_array<FieldNote>({{.member = "storage", .key = "namedEncoding"}});
};
BOOST_DESCRIBE_STRUCT(Snapshot, (), (name, text, storage, exists))

/// Of a file with these bytes, or with none, of a free name. Fails (Usage) on binary data.
[[nodiscard]] Result<Snapshot> snapshot_of(const std::string& name, std::optional<std::string> bytes,
                                           const std::optional<Encoding>& declared = {});

/// What the file must hold to read as changed. Refuses what cannot be stored, in words that follow the file's name.
/// What comes back from `earlier`, a former state of the file, is stored as it was there.
[[nodiscard]] Result<std::string> bytes_after(const Snapshot& file, const ChangeSet& changes,
                                              const Snapshot* earlier = nullptr);
/// That of the file once it is written. A notebook then has the usual gaps between its cells, whatever was typed.
[[nodiscard]] std::string revision_after(const Snapshot& file, const ChangeSet& changes);

/// From the text outwards to the bytes. StoredMap puts them together.
[[nodiscard]] std::vector<OffsetPairs> layers_of(const Snapshot& file);

}  // namespace stet
