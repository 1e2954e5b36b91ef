// Which documents and tests bear on a change, told from file names alone. Pure.
#pragma once
#include <string>
#include <string_view>
#include <vector>
#include "core/base/enums.h"

namespace stet::config {
struct Context;
}

namespace stet::context {

/// Why a text is in a review's context.
enum class Role {
  Rules,  ///< AGENTS.md.
  Architecture,
  Readme,
  DesignDocs,
  RelevantDocs,
  RelatedTests,
  CustomFiles,
  EnclosingBlocks,
  SearchHits,  ///< Code found by symbol, and then by keywords.
};
constexpr auto spellings_of(Role /*tag*/) {
  return std::to_array<std::string_view>({"rules", "architecture", "readme", "designDocs", "relevantDocs",
                                          "relatedTests", "customFiles", "enclosingBlocks", "searchHits"});
}

struct Document {
  Role role = Role::Rules;
  std::string path;
  std::string text;
  std::string note;  ///< What a passage is there for: "checkout has total".
};

/// Those of auth, database, api, security, config, testing, docs and frontend that whole words of the paths suggest.
[[nodiscard]] std::vector<std::string> change_types_of(const std::vector<std::string>& paths);

[[nodiscard]] std::string_view file_stem(std::string_view path);
[[nodiscard]] bool is_test(std::string_view path);
/// The same for files whose code can use each other's names, as `.ts` and `.vue` can.
[[nodiscard]] std::string_view language_family(std::string_view path);

/// What to read for the `changed` paths, given all of the project's sorted `files`; each path once, and without its
/// text. A path that the config or a convention names is listed even if it is not among `files`.
[[nodiscard]] std::vector<Document> documents_for(const std::vector<std::string>& changed,
                                                  const std::vector<std::string>& files,
                                                  const config::Context& settings);

}  // namespace stet::context
