#include "infra/context/tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <utility>

#include "core/base/glob.h"
#include "core/base/strings.h"
#include "core/text/notebook/cell_text.h"
#include "infra/context/cores.h"
#include "infra/context/searched.h"
#include "infra/context/words.h"
#include "infra/git/repository.h"
#include "infra/system/declared_encoding.h"

#include "infra/system/files.h"
#include "infra/workspace/listing.h"

namespace stet::context {
namespace {

using FileNames = std::vector<std::string>;

void sort_uniquely(FileNames& names) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

Result<std::vector<Hit>> search_in(std::vector<Snapshot> files, const Query& query, const Run& run) {
  std::vector<Chunk> chunks;
  for (Snapshot& file : files) {
    if (!query.within.empty() && !any_glob_matches(query.within, file.name)) continue;
    if (std::ranges::count(query.without, file.name) > 0) continue;
    hide_secrets(file.text);
    std::ranges::move(chunks_of(outline::language_of(file.name, file.text), file.name, file.text),
                      std::back_inserter(chunks));
  }
  if (chunks.empty()) return {};
  return rank(chunks, {.text = query.text, .most = query.most}, nullptr, run);
}

}  // namespace

/// A list that is made when it is first asked for.
class LazyNames {
 public:
  template <class Make>
  Result<const FileNames*> get(const Make& make) {
    const std::scoped_lock lock(mutex_);
    if (!names_) names_ = STET_TRY(make());
    return &*names_;
  }

 private:
  std::mutex mutex_;
  std::optional<FileNames> names_;
};

/// A revision is mostly what is on disk, which is far quicker to scan and has an index. So both are used for the files
/// that git says are the same, and git is asked for the rest.
class Tree::State {
 public:
  State(std::optional<Corpus> workspace, std::vector<Snapshot> snapshots) : corpus(std::move(workspace)) {
    for (Snapshot& file : snapshots) own.emplace(std::string(file.name), std::move(file));
  }

  std::optional<Corpus> corpus;
  std::optional<git::Repository> repository;
  std::string commit;
  std::map<std::string, Snapshot, std::less<>> own;

  /// Sorted, and before offers() has had its say.
  Result<const FileNames*> listed() {
    return listed_.get([&]() -> Result<FileNames> {
      if (!corpus) return {};
      return repository ? repository->files_at(commit) : workspace::list_files(corpus->workspace);
    });
  }

  /// Sorted. Those of the revision that the disk may have otherwise.
  Result<const FileNames*> differing() {
    return differing_.get([&] { return repository ? repository->differing_on_disk(commit) : FileNames(); });
  }

  /// Of a listed name.
  [[nodiscard]] bool offers(const std::string& name) const {
    if (own.contains(name) || !is_searched(corpus->config, name)) return false;
    return !repository || !workspace::is_never_listed(name);
  }

  [[nodiscard]] std::optional<Snapshot> decoded(const std::string& name, std::optional<std::string> bytes) const {
    if (!bytes) return std::nullopt;
    const workspace::Workspace& workspace = corpus->workspace;
    auto file = snapshot_of_copy(workspace.path_of(name), *std::move(bytes), workspace.named_encoding());
    if (!file || file->text.size() > kLargestSearched) return std::nullopt;
    file->name = name;
    return *std::move(file);
  }

  [[nodiscard]] std::optional<std::string> bytes_on_disk(const std::string& name) const {
    auto bytes = read_bytes(corpus->workspace.path_of(name), most_searched_bytes(name));
    return bytes ? std::optional(*std::move(bytes)) : std::nullopt;
  }

  /// Nothing if the file cannot be read.
  [[nodiscard]] std::optional<std::vector<std::size_t>> words_on_disk(const std::string& name,
                                                                      const WordFinder& finder) const {
    auto bytes = bytes_on_disk(name);
    if (!bytes) return std::nullopt;
    if (is_plain_utf8(*bytes) && !notebook::is_notebook_name(name)) return finder.words_in(*bytes);
    return finder.words_in(decoded(name, std::move(bytes)).value_or(Snapshot()).text);
  }

  /// The name that `path` has here, whether or not there is such a file.
  [[nodiscard]] Result<std::string> name_of(std::string_view path) const {
    std::string name = fs::path(path).lexically_normal().string();
    if (!corpus || own.contains(name)) return name;
    // In a revision, a link on disk must not decide which file is meant.
    const std::string real = STET_TRY(corpus->workspace.confine(path));
    return repository && !name.starts_with('/') ? name : real;
  }

 private:
  LazyNames listed_;
  LazyNames differing_;
};

Tree Tree::of_work_tree(const Corpus& corpus, std::vector<Snapshot> own) {
  return Tree(std::make_shared<State>(corpus, std::move(own)));
}

Tree Tree::of_revision(const Corpus& corpus, const git::Repository& repository, std::string commit,
                       std::vector<Snapshot> own) {
  Tree tree = of_work_tree(corpus, std::move(own));
  tree.state_->repository = repository;
  tree.state_->commit = std::move(commit);
  return tree;
}

Tree Tree::of_snapshots(std::vector<Snapshot> own) {
  return Tree(std::make_shared<State>(std::nullopt, std::move(own)));
}

void Tree::list_ahead() const { (void)state_->listed(); }

Result<FileNames> Tree::names() const {
  FileNames names;
  std::ranges::copy_if(*STET_TRY(state_->listed()), std::back_inserter(names),
                       [&](const std::string& name) { return state_->offers(name); });
  const auto others = std::ssize(names);
  for (const auto& [name, file] : state_->own) {
    if (file.exists) names.push_back(name);
  }
  std::ranges::inplace_merge(names, names.begin() + others);
  return names;
}

Result<Snapshot> Tree::read(std::string_view path) const {
  const std::string name = STET_TRY(state_->name_of(path));
  const FileNames all = STET_TRY(names());
  if (!std::ranges::binary_search(all, name)) {
    const auto near = nearest_names(name, all);
    return fail(ErrorKind::NotFound, fmt::format("{} is not among the project's files", shortened(path, 200)),
                near.empty() ? "Give a file's path from the root. Ignored and generated files and keys are left out."
                             : fmt::format("Did you mean {}?", near.front()));
  }
  auto files = STET_TRY(read_all({name}));
  if (files.empty()) return fail(ErrorKind::Usage, name + " is binary, too large or unreadable", "Name a text file.");
  return std::move(files.front());
}

Result<std::vector<Snapshot>> Tree::read_all(const FileNames& names) const {
  const State& state = *state_;
  git::Repository::Contents stored;
  if (state.repository) stored = STET_TRY(state.repository->read_at(state.commit, names));
  std::vector<Snapshot> files;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string& name = names[i];
    std::optional<Snapshot> file;
    if (const auto own = state.own.find(name); own != state.own.end()) {
      if (own->second.exists) file = own->second;
    } else if (state.repository) {
      // Stet's own config may have been committed.
      if (state.corpus->workspace.confine(name)) file = state.decoded(name, std::move(stored[i]));
    } else if (state.corpus) {
      file = state.decoded(name, state.bytes_on_disk(name));
    }
    if (file) files.push_back(*std::move(file));
  }
  return files;
}

Result<FilesByWord> Tree::files_with(const std::vector<std::string>& words, const Run& run,
                                     const std::function<bool(const FilesByWord&)>& is_enough) const {
  constexpr std::size_t kFilesBetweenChecks = 400;
  State& state = *state_;
  const WordFinder finder(words);
  FilesByWord found(words.size());
  const auto note = [&](const std::string& name, const std::vector<std::size_t>& its_words) {
    for (const std::size_t word : its_words) found[word].push_back(name);
  };
  for (const auto& [name, file] : state.own) note(name, finder.words_in(file.text));

  const std::span listed(*STET_TRY(state.listed()));
  const std::size_t step = is_enough ? kFilesBetweenChecks : listed.size();
  FileNames stored;
  bool has_enough = false;
  for (std::size_t from = 0; from < listed.size() && !has_enough; from += step) {
    const auto some = listed.subspan(from, std::min(step, listed.size() - from));
    const auto on_disk = on_all_cores(some, [&](const std::string& name) {
      return run.check() && state.offers(name) ? state.words_on_disk(name, finder) : std::vector<std::size_t>();
    });
    STET_TRY(run.check());
    for (std::size_t i = 0; i < some.size(); ++i) on_disk[i] ? note(some[i], *on_disk[i]) : stored.push_back(some[i]);
    has_enough = is_enough && from + step < listed.size() && is_enough(found);
  }

  if (state.repository && !has_enough) {
    std::ranges::copy_if(*STET_TRY(state.differing()), std::back_inserter(stored), [&](const std::string& name) {
      return std::ranges::binary_search(listed, name) && state.offers(name);
    });
    sort_uniquely(stored);
    for (FileNames& each : found) {
      std::erase_if(each, [&](const std::string& name) { return std::ranges::binary_search(stored, name); });
    }
    for (const Snapshot& file : STET_TRY(read_all(stored))) note(file.name, finder.words_in(file.text));
  }
  std::ranges::for_each(found, sort_uniquely);
  return found;
}

Result<std::vector<Hit>> Tree::search(const Query& query, const Run& run) const {
  constexpr std::size_t kMostUnindexed = 200;
  constexpr std::size_t kSpareHits = 20;
  State& state = *state_;
  const FileNames all = STET_TRY(names());
  FileNames unindexed = *STET_TRY(state.differing());
  for (const auto& [name, file] : state.own) {
    if (!state.corpus || state.bytes_on_disk(name) != file.bytes()) unindexed.push_back(name);
  }
  sort_uniquely(unindexed);

  std::vector<Hit> hits;
  if (state.corpus) {
    Query wider = query;
    wider.most += kSpareHits;
    hits = STET_TRY(context::search(*state.corpus, wider, run));
  }
  std::erase_if(hits, [&](const Hit& hit) {
    const std::string& name = hit.chunk.file;
    if (std::ranges::binary_search(unindexed, name)) return true;
    // The index also has untracked files, of which only reference material counts.
    return state.repository && !std::ranges::binary_search(all, name) && !name.starts_with('/') &&
           !any_glob_matches(state.corpus->config.knowledge, name);
  });
  std::erase_if(unindexed, [&](const std::string& name) { return !std::ranges::binary_search(all, name); });
  unindexed.resize(std::min(unindexed.size(), kMostUnindexed));
  std::ranges::move(STET_TRY(search_in(STET_TRY(read_all(unindexed)), query, run)), std::back_inserter(hits));
  std::ranges::stable_sort(hits, std::greater(), &Hit::score);
  hits.resize(std::min(hits.size(), query.most));
  return hits;
}

}  // namespace stet::context
