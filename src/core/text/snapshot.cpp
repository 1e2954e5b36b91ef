#include "core/text/snapshot.h"

#include <utility>

#include "core/text/reencoding.h"

namespace stet {

Result<Snapshot> snapshot_of(const std::string& name, std::optional<std::string> bytes,
                             const std::optional<Encoding>& declared) {
  const bool exists = bytes.has_value();
  auto decoded = decode(std::move(bytes).value_or(""), declared);
  if (!decoded) return std::unexpected(about(name, decoded.error()));
  Snapshot file{name, std::move(decoded->text), {std::move(decoded->encoding)}, exists};
  if (decoded->bytes) file.storage.bytes = std::make_shared<const std::string>(*std::move(decoded->bytes));
  return file;
}

Result<std::string> bytes_after(const Snapshot& file, const ChangeSet& changes, const Snapshot* earlier) {
  const Snapshot& former = earlier != nullptr ? *earlier : file;
  const EncodedText encoded{former.text, former.bytes(), former.storage.encoding};
  return reencode({file.text, file.bytes(), file.storage.encoding}, changes, earlier != nullptr ? &encoded : nullptr);
}

}  // namespace stet
