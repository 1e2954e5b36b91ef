#include "infra/context/gather.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "core/base/glob.h"
#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "infra/config/change_types.h"
#include "infra/config/config.h"
#include "infra/context/terms.h"

namespace stet::context {
namespace {

constexpr std::size_t kMostTestsOfOneFile = 2;
constexpr std::size_t kMostRelatedTests = 20;
constexpr std::size_t kMostGlobMatches = 50;

/// "src/userAuth2.ts" gives src, user, auth2, auth, userauth2, userauth and ts.
std::set<std::string> path_words(std::string_view path) {
  std::set<std::string> words;
  const std::string terms = index_terms(replace_all(path, "_", " "));
  for (const std::string_view term : split(trim(terms), ' ')) {
    words.emplace(term);
    words.emplace(term.substr(0, term.find_last_not_of("0123456789") + 1));
  }
  return words;
}

/// The stem of the file that `path` tests by convention; empty if it is no test.
std::string_view stem_under_test(std::string_view path) {
  const std::string_view stem = file_stem(path);
  for (const std::string_view ending :
       {"_test", "_tests", "_unittest", ".test", "-test", ".spec", "_spec", "Test", "Tests", "Spec"}) {
    if (stem.ends_with(ending)) return stem.substr(0, stem.size() - ending.size());
  }
  if (stem.starts_with("test_")) return stem.substr(5);
  const bool in_test_folder = path.starts_with("test/") || path.starts_with("tests/") || path.contains("/tests/") ||
                              path.contains("__tests__/");
  return in_test_folder ? stem : "";
}

std::vector<std::string> related_tests(const std::vector<std::string>& changed, const std::vector<std::string>& files) {
  std::unordered_map<std::string_view, std::vector<std::string_view>> tests_by_stem;
  for (const std::string& path : changed) tests_by_stem[file_stem(path)];
  for (const std::string& file : files) {
    const auto entry = tests_by_stem.find(stem_under_test(file));
    if (entry != tests_by_stem.end() && !entry->first.empty()) entry->second.push_back(file);
  }
  std::vector<std::string> tests;
  for (const std::string& path : changed) {
    if (tests.size() >= kMostRelatedTests) break;
    const auto words = path_words(path);
    std::multimap<std::ptrdiff_t, std::string_view, std::greater<>> by_nearness;
    for (const std::string_view test : tests_by_stem[file_stem(path)]) {
      if (test == path || language_family(test) != language_family(path)) continue;
      by_nearness.emplace(
          std::ranges::count_if(path_words(test), [&](const std::string& word) { return words.contains(word); }), test);
    }
    for (std::size_t taken = 0; const auto& [nearness, test] : by_nearness) {
      if (taken++ == kMostTestsOfOneFile || nearness < by_nearness.begin()->first) break;
      tests.emplace_back(test);
    }
  }
  return tests;
}

class DocumentList {
 public:
  explicit DocumentList(const std::vector<std::string>& files) : files_(files) {}

  void add(Role role, std::string_view path) {
    if (path.starts_with("./")) path.remove_prefix(2);
    if (seen_.emplace(path).second) documents_.push_back({role, std::string(path)});
  }

  void add_rules(const std::string& folder) {
    if (!folders_.insert(folder).second) return;
    const auto has = [&](const char* name) { return std::ranges::binary_search(files_, folder + name); };
    add(Role::Rules, folder + (has("CLAUDE.md") && !has("AGENTS.md") ? "CLAUDE.md" : "AGENTS.md"));
  }

  void add_matches(Role role, std::string_view pattern) {
    if (pattern.starts_with("./")) pattern.remove_prefix(2);
    const std::size_t wild = pattern.find_first_of("*?[{");
    if (wild == std::string_view::npos) return add(role, pattern);
    std::size_t count = 0;
    for (const std::string& file : files_) {
      if (file.starts_with(pattern.substr(0, pattern.substr(0, wild).rfind('/') + 1)) && glob_matches(pattern, file)) {
        add(role, file);
        if (++count == kMostGlobMatches) return;
      }
    }
  }

  /// The first of these names that a file has, in any letter case.
  void add_first(Role role, std::string_view names) {
    for (const std::string_view name : split(names, ' ')) {
      const auto file = std::ranges::find_if(files_, [&](const std::string& path) {
        return path.size() == name.size() && equals_ignoring_case(path, name);
      });
      if (file != files_.end()) return add(role, *file);
    }
  }

  void add_configured(Role role, const config::ContextDocument& document, std::string_view usual_names) {
    if (!document.enabled) return;
    if (document.path.empty()) return add_first(role, usual_names);
    add_matches(role, document.path);
  }

  void leave_out(const std::vector<std::string>& paths) { seen_.insert(paths.begin(), paths.end()); }
  std::vector<Document> take() { return std::move(documents_); }

 private:
  const std::vector<std::string>& files_;
  std::set<std::string, std::less<>> seen_;
  std::set<std::string> folders_;
  std::vector<Document> documents_;
};

void add_docs_by_type(DocumentList& list, const std::vector<std::string>& changed, const config::Context& settings) {
  for (const std::string& name : change_types_of(changed)) {
    if (const auto mapped = settings.doc_mapping.find(name); mapped != settings.doc_mapping.end()) {
      for (const std::string& pattern : mapped->second) list.add_matches(Role::RelevantDocs, pattern);
    } else {
      const auto& type = *std::ranges::find(config::kChangeTypes, name, &config::ChangeType::name);
      for (const std::string_view doc : split(type.docs, ' ')) list.add_first(Role::RelevantDocs, doc);
    }
  }
}

}  // namespace

std::string_view file_stem(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return path.substr(0, path.rfind('.'));
}

bool is_test(std::string_view path) { return !stem_under_test(path).empty(); }

std::string_view language_family(std::string_view path) {
  const std::string_view extension = path.substr(path.rfind('.') + 1);
  for (const std::string_view family :
       {"js jsx mjs cjs ts mts cts tsx vue svelte", "c cc cpp cxx h hh hpp", "java kt scala groovy", "py pyi"}) {
    if (is_among(extension, family)) return family;
  }
  return extension;
}

std::vector<std::string> change_types_of(const std::vector<std::string>& paths) {
  std::set<std::string, std::less<>> words;
  for (const std::string& path : paths) words.merge(path_words(path));
  std::vector<std::string> types;
  for (const config::ChangeType& type : config::kChangeTypes) {
    if (std::ranges::any_of(split(type.words, ' '), [&](std::string_view word) { return words.contains(word); })) {
      types.emplace_back(type.name);
    }
  }
  return types;
}

std::vector<Document> documents_for(const std::vector<std::string>& changed, const std::vector<std::string>& files,
                                    const config::Context& settings) {
  DocumentList list(files);
  list.add_rules("");
  for (const std::string& path : changed) {
    for (std::size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
      list.add_rules(path.substr(0, slash + 1));
    }
  }
  list.add_configured(Role::Architecture, settings.architecture,
                      "docs/ARCHITECTURE.md ARCHITECTURE.md doc/ARCHITECTURE.md");
  list.add_configured(Role::Readme, settings.readme, "README.md README.rst README.txt README");
  if (settings.auto_detect_relevant_docs) add_docs_by_type(list, changed, settings);
  if (const auto& [enabled, glob] = settings.design_docs; enabled) {
    list.add_matches(Role::DesignDocs, glob.empty() ? "docs/*_DESIGN.md" : glob);
  }
  if (settings.auto_detect_related_tests) {
    list.leave_out(changed);
    for (const std::string& test : related_tests(changed, files)) list.add(Role::RelatedTests, test);
  }
  return list.take();
}

}  // namespace stet::context
