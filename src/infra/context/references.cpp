#include "infra/context/references.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <mutex>
#include <tuple>
#include <utility>

#include "core/base/glob.h"
#include "core/base/strings.h"
#include "infra/context/cores.h"
#include "infra/context/name_reader.h"

namespace stet::context {
namespace {

/// Parsing is what takes the time, so this cuts `names` down to those that hold `most` lines. Gives the lines lost.
Result<std::size_t> keep_likeliest(const Tree& tree, std::vector<std::string>& names, std::string_view word,
                                   std::size_t most) {
  constexpr std::size_t kFilesAtOnce = 500;
  std::vector<Glance> glances;
  for (std::size_t from = 0; from < names.size(); from += kFilesAtOnce) {
    const auto first = names.begin() + static_cast<std::ptrdiff_t>(from);
    const auto files = STET_TRY(tree.read_all({first, first + std::min(kFilesAtOnce, names.size() - from)}));
    for (const Snapshot& file : files) glances.push_back(glance_at(file, word));
  }
  std::ranges::stable_sort(glances, {}, &Glance::rank);
  names.clear();
  std::size_t kept = 0;
  std::size_t lost = 0;
  for (Glance& glance : glances) {
    if (kept < most) names.push_back(std::move(glance.file));
    (kept < most ? kept : lost) += glance.lines;
  }
  return lost;
}

}  // namespace

Result<References> references(const Tree& tree, std::string_view name, const Run& run, const ReferenceFilter& filter) {
  std::string qualified = replace_all(replace_all(trim(name), "::", "."), "->", ".");
  if (const std::size_t hash = qualified.find('#'); hash != std::string::npos && hash > 0 && qualified[hash - 1] != '.')
    qualified[hash] = '.';
  if (qualified.ends_with("()")) qualified.resize(qualified.size() - 2);
  const std::string word = qualified.substr(qualified.rfind('.') + 1);
  if (word.empty() || std::ranges::any_of(qualified, is_space)) {
    return fail(ErrorKind::Usage, fmt::format("\"{}\" is not a name", shortened(name, 100)),
                "Give one such as `total` or `Cart.total`. For other words, use search.");
  }
  std::vector<std::string> names = std::move(STET_TRY(tree.files_with({word}, run)).front());
  std::erase_if(names, [&](const std::string& file) {
    return (!filter.within.empty() && !any_glob_matches(filter.within, file)) || any_glob_matches(filter.without, file);
  });
  References all;
  if (filter.most < ReferenceFilter().most) all.more = STET_TRY(keep_likeliest(tree, names, word, filter.most));

  Ancestry ancestry;
  std::mutex mutex;
  for (auto& found : on_all_cores(STET_TRY(tree.read_all(names)), [&](const Snapshot& file) {
         if (!run.check()) return std::vector<Reference>();
         NameReader reader(file);
         std::vector<Reference> its = reader.references_to(word);
         const std::scoped_lock lock(mutex);
         ancestry.add_types_of(reader);
         return its;
       })) {
    std::ranges::move(found, std::back_inserter(all.found));
  }
  STET_TRY(run.check());
  ancestry.mark_overrides(all.found);

  const auto is_defined = [](const Reference& each) { return each.kind <= Reference::Kind::Override; };
  const std::string_view owner = owner_in(qualified);
  const auto is_owners = [&](const Reference& each) { return is_defined(each) && owner_in(each.block) == owner; };
  // What stands in front may be a module or a variable, which tells nothing.
  if (!owner.empty() && std::ranges::any_of(all.found, is_owners)) {
    std::erase_if(all.found, [&](const Reference& each) {
      return is_defined(each) && !ancestry.are_kin(owner_in(each.block), owner);
    });
  }
  std::ranges::sort(all.found, {}, [](const Reference& each) { return std::tie(each.kind, each.file, each.line); });
  all.more += all.found.size() - std::min(all.found.size(), filter.most);
  all.found.resize(std::min(all.found.size(), filter.most));
  return all;
}

}  // namespace stet::context
