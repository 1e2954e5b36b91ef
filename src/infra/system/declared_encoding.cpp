#include "infra/system/declared_encoding.h"

#include <editorconfig/editorconfig.h>

#include <memory>
#include <string_view>
#include <utility>

#include "core/base/glob.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/lines.h"
#include "infra/system/files.h"

namespace stet {
namespace {

constexpr std::string_view kEncodingAttribute = "working-tree-encoding";

std::string settings_in(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) ? read_text(path, limits::kMiB).value_or("") : "";
}

/// Unlike a pattern of .gitignore, one that matches a folder does not match what is in it.
bool attribute_pattern_matches(std::string_view pattern, const fs::path& relative) {
  const std::string glob = replace_all(replace_all(pattern, "{", "[{]"), "}", "?");  // Braces are no choice here.
  if (!glob.contains('/')) return glob_matches(glob, relative.filename().native());
  return !glob.ends_with('/') && glob_matches(glob + "/\n", relative.native() + "/\n");
}

/// By the last line that speaks of it. Empty if that line unsets it.
std::optional<std::string> encoding_attribute(const fs::path& file, const fs::path& folder, const fs::path& path) {
  const std::string text = replace_all(settings_in(file), "\t", " ");
  std::optional<std::string> value;
  for (std::string_view line : split_lines(text)) {
    line = trim(line);
    if (line.starts_with('#') || !line.contains(kEncodingAttribute)) continue;
    const std::size_t quoted = line.starts_with('"') ? 1 : 0;
    const std::size_t end = line.find(quoted == 1 ? '"' : ' ', 1);
    if (end == std::string_view::npos ||
        !attribute_pattern_matches(line.substr(quoted, end - quoted), path.lexically_relative(folder))) {
      continue;
    }
    for (const std::string_view word : split(line.substr(end + 1), ' ')) {
      const auto parts = split(word.substr(word.starts_with('-') || word.starts_with('!') ? 1 : 0), '=');
      if (parts.front() == kEncodingAttribute) value = parts.size() == 2 ? parts.back() : "";
    }
  }
  return value;
}

/// The nearest file wins, and a repository's info/attributes over them all.
std::string git_encoding(const fs::path& path) {
  std::optional<std::string> value;
  for (fs::path folder = path.parent_path();; folder = folder.parent_path()) {
    if (!value) value = encoding_attribute(folder / ".gitattributes", folder, path);
    if (std::error_code ignored; fs::exists(folder / ".git", ignored)) {
      return encoding_attribute(folder / ".git/info/attributes", folder, path).value_or(value.value_or(""));
    }
    if (!folder.has_relative_path()) return value.value_or("");
  }
}

/// The library compiles a pattern for each line that it reads, so it is asked only if its answer could matter.
bool has_telling_charset(const fs::path& path, std::string_view bytes) {
  bool says_utf8 = false;
  for (fs::path folder = path.parent_path();; folder = folder.parent_path()) {
    for (const std::string text = to_lower(settings_in(folder / ".editorconfig"));
         const auto line : split_lines(text)) {
      if (!trim(line).starts_with("charset")) continue;
      if (!trim(line).ends_with("utf-8")) return true;
      says_utf8 = true;
    }
    if (!folder.has_relative_path()) return says_utf8 && !is_valid_utf8(bytes);
  }
}

std::string editorconfig_charset(const fs::path& path) {
  const std::unique_ptr<void, int (*)(editorconfig_handle)> handle(editorconfig_handle_init(),
                                                                   editorconfig_handle_destroy);
  if (!handle || editorconfig_parse(path.c_str(), handle.get()) != 0) return "";
  for (int i = 0; i < editorconfig_handle_get_name_value_count(handle.get()); ++i) {
    const char* name = nullptr;
    const char* value = nullptr;
    editorconfig_handle_get_name_value(handle.get(), i, &name, &value);
    if (std::string_view(name) == "charset") return to_lower(value);
  }
  return "";
}

}  // namespace

std::optional<Encoding> declared_encoding(const fs::path& path, std::string_view bytes) {
  if (const std::string name = git_encoding(path); !name.empty()) {
    if (auto known = encoding_named(name, Encoding::Basis::Declared)) return known;
  }
  if (!has_telling_charset(path, bytes)) return std::nullopt;
  const std::string charset = editorconfig_charset(path);
  // Editors give a new UTF-16 file a BOM, where git forbids one under the same name.
  const bool has_bom = charset == "utf-16le" || charset == "utf-16be";
  return encoding_named(has_bom ? charset + "-bom" : charset, Encoding::Basis::Declared);
}

Result<Snapshot> snapshot_of_copy(const fs::path& path, std::string bytes, const std::optional<Encoding>& named) {
  const auto declared = is_plain_utf8(bytes) ? std::nullopt : named ? named : declared_encoding(path, bytes);
  return snapshot_of(path.native(), std::move(bytes), declared);
}

}  // namespace stet
