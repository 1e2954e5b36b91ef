// What the files around a file say of its encoding. Neither git nor a repository is needed.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/text/snapshot.h"

namespace stet {

/// `working-tree-encoding` in .gitattributes, else `charset` in .editorconfig. `path` is absolute, and need not exist.
/// May give nothing for a declaration that `bytes`, the file's own, make plain anyway.
[[nodiscard]] std::optional<Encoding> declared_encoding(const std::filesystem::path& path, std::string_view bytes);

/// For a copy of the file at `path` that will only be read. Valid UTF-8 is taken as it is, since that is how git stores
/// a file with a declaration. `named` is what `--encoding` says.
[[nodiscard]] Result<Snapshot> snapshot_of_copy(const std::filesystem::path& path, std::string bytes,
                                                const std::optional<Encoding>& named);

}  // namespace stet
