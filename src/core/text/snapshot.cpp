#include "core/text/snapshot.h"

#include <utility>

#include "core/base/strings.h"
#include "core/text/notebook/cell_text.h"
#include "core/text/notebook/notebook.h"
#include "core/text/reencoding.h"

namespace stet {
namespace {

/// The JSON of a notebook, whose text is its cells.
std::string json_of(const Snapshot& file) { return decode(std::string(file.bytes())).value().text; }

Result<std::string> notebook_bytes_after(const Snapshot& file, const ChangeSet& changes, const Snapshot* earlier) {
  STET_TRY(check_is_text(changes.apply(file.text)));
  const std::string json = json_of(file);
  const std::string former = earlier != nullptr && earlier->storage.is_notebook ? json_of(*earlier) : "";
  const ChangeSet change = STET_TRY(notebook::json_change(json, changes, former));
  return reencode({json, file.bytes(), file.storage.encoding}, change);
}

}  // namespace

Result<Snapshot> snapshot_of(const std::string& name, std::optional<std::string> bytes,
                             const std::optional<Encoding>& declared) {
  const bool exists = bytes.has_value();
  // Jupyter reads UTF-8, whatever is declared.
  const bool may_be_notebook = notebook::is_notebook_name(name);
  auto decoded = decode(std::move(bytes).value_or(""), may_be_notebook ? std::nullopt : declared);
  if (!decoded) return std::unexpected(about(name, decoded.error()));
  Snapshot file{name, std::move(decoded->text), {std::move(decoded->encoding)}, exists};
  if (auto cells = may_be_notebook ? notebook::Notebook::read(file.text) : std::nullopt;
      cells || (may_be_notebook && is_blank(file.text))) {
    file.storage.is_notebook = true;
    std::string json = std::exchange(file.text, cells ? std::move(cells->text) : "");
    if (!decoded->bytes) decoded->bytes = std::move(json);
  }
  if (decoded->bytes) file.storage.bytes = std::make_shared<const std::string>(*std::move(decoded->bytes));
  return file;
}

Result<std::string> bytes_after(const Snapshot& file, const ChangeSet& changes, const Snapshot* earlier) {
  if (file.storage.is_notebook && (!changes.empty() || !file.exists))
    return notebook_bytes_after(file, changes, earlier);
  const Snapshot& former = earlier != nullptr && !earlier->storage.is_notebook ? *earlier : file;
  const EncodedText encoded{former.text, former.bytes(), former.storage.encoding};
  return reencode({file.text, file.bytes(), file.storage.encoding}, changes, &former != &file ? &encoded : nullptr);
}

std::string revision_after(const Snapshot& file, const ChangeSet& changes) {
  if (!file.storage.is_notebook) return hash_hex(changes.apply(file.text));
  return snapshot_of(file.name, bytes_after(file, changes).value_or("")).value_or(Snapshot()).revision();
}

std::vector<OffsetPairs> layers_of(const Snapshot& file) {
  if (!file.storage.is_notebook) return {offset_pairs_of({file.text, file.bytes(), file.storage.encoding})};
  const std::string json = json_of(file);
  const auto cells = notebook::Notebook::read(json);
  return {cells ? cells->offset_pairs() : OffsetPairs(), offset_pairs_of({json, file.bytes(), file.storage.encoding})};
}

}  // namespace stet
