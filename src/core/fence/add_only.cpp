#include "core/fence/add_only.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/fence/fence.h"
#include "core/outline/definitions.h"
#include "core/outline/words.h"
#include "core/text/lines.h"

namespace stet::fence {
namespace {

using outline::Block;
using outline::BlockKind;
using outline::OutlinedText;

struct TestCall {
  std::string_view label;
  bool is_group = false;
  bool is_exclusive = false;  ///< `it.only` turns the others off.
};

/// `it("adds", ...)`, `test.each(rows)("adds", ...)`, `describe "Cart" do`.
std::optional<TestCall> test_call_in(const Block& block, std::string_view text) {
  if (!block.name.empty() || block.kind == BlockKind::Comment) return std::nullopt;
  const std::string_view source = trim_start(block.own_span().in(text));
  const std::size_t quote = source.find_first_of("\"'`");
  if (quote == std::string_view::npos) return std::nullopt;
  bool is_test = false;
  bool is_group = false;
  bool is_exclusive = false;
  for (const std::string_view part : split(source.substr(0, source.find_first_of("( \"'`")), '.')) {
    const std::string word = to_lower(part);
    is_exclusive |= word == "only";
    is_test |= is_among(word, "it test @test specify scenario test_case");
    is_group |= is_among(word, "describe context suite");
  }
  const std::string_view label = source.substr(quote, source.find(source[quote], quote + 1) - quote + 1);
  // `test.skip("why")` has no body, and skips its neighbours.
  const bool has_body =
      source.find_first_of("{>\n", quote + label.size()) < trim_end(source).size() || source.contains(".todo(");
  return (is_test || is_group) && has_body ? std::optional(TestCall{label, is_group, is_exclusive}) : std::nullopt;
}

struct Entry {
  std::string place;     ///< The path of what holds it.
  std::string identity;  ///< With `place`, what stays the same while a person edits it.
  std::string_view text;
  const Block* block = nullptr;
  bool may_be_added = false;
};

class Entries {
 public:
  explicit Entries(const OutlinedText& file) : file_(file), is_code_(is_code(file)) {
    add_contents(nullptr, {0, file.text().size()}, "");
  }

  std::vector<Entry> all;
  std::vector<const Block*> imports;
  std::map<std::string, const Block*> places;

 private:
  /// Without a grammar, a file that defines nothing is a list of lines, such as a .gitignore. So is markup, outside
  /// its scripts.
  static bool is_code(const OutlinedText& file) {
    const outline::Language& language = file.language();
    const outline::Traits& traits = language.traits;
    if (traits.is_json || traits.is_style_sheet || traits.is_yaml || traits.is_markup) return false;
    if (language.structure == outline::Structure::Grammar || traits.is_sql) return true;
    return !language.is_prose() && std::ranges::any_of(file.blocks(), [&](const Block& block) {
      return (!block.name.empty() && block.kind != BlockKind::Key) || test_call_in(block, file.text());
    });
  }

  void add_contents(const Block* holder, Span span, const std::string& place) {
    places.try_emplace(place, holder);
    for (const Block* member : file_.outline().children_of(holder)) {
      add_lines({span.begin, std::max(span.begin, member->span.begin)}, holder, place, false);
      add_member(*member, place);
      span.begin = std::max(span.begin, member->span.end);
    }
    add_lines(span, holder, place, false);
  }

  void add_member(const Block& block, const std::string& place) {
    if (block.kind == BlockKind::Comment) return add_lines(block.span, &block, place, true);
    add_lines({block.span.begin, block.own_begin}, &block, place, true);
    if (block.kind == BlockKind::Import) return imports.push_back(&block);
    const auto call = is_code_ ? test_call_in(block, file_.text()) : std::nullopt;
    const std::string identity = call ? std::string(call->label)
                                 : block.name.empty() || block.kind == BlockKind::Statement
                                     ? block.header
                                     : block.name + signature_of(file_, block);
    // In SQL, any whole statement may be added, and nothing inside one.
    if (file_.language().traits.is_sql)
      return all.push_back({place, identity, text_of(block.own_span(), &block), &block, true});
    if (!is_code_ && block.kind == BlockKind::Html && block.header.starts_with("<script")) {
      is_code_ = true;
      add_contents(&block, block.own_span(), place + '\n' + block.header);
      is_code_ = false;
      return;
    }
    if (!is_code_ || block.kind == BlockKind::Class || block.kind == BlockKind::Module || (call && call->is_group)) {
      return add_contents(&block, block.own_span(), is_code_ || !block.name.empty() ? place + '\n' + identity : place);
    }
    const bool defines = !block.name.empty() || is_among(outline::leading_identifier(block.header), "const let var");
    all.push_back({place, identity, text_of(block.own_span(), &block), &block, defines || call.has_value()});
  }

  void add_lines(Span span, const Block* block, const std::string& place, bool are_comments) {
    // A named block's own lines exist if it does. Any other line exists if HEAD has it, in the same kind of block.
    const bool is_own = !are_comments && block != nullptr && (is_code_ || !block->name.empty());
    const std::string_view kind = are_comments || block == nullptr ? "" : name_of(block->kind);
    for (const std::string_view line : split_lines(span.in(file_.text()))) {
      if (is_blank(line)) continue;
      const std::string_view text = text_of(span_of(line, file_.text()), block);
      all.push_back({place, is_own ? "" : fmt::format("{} {}", kind, text), text, block, are_comments || !is_code_});
    }
  }

  [[nodiscard]] std::string_view text_of(Span span, const Block* block) const {
    const bool may_gain_comma = block != nullptr && block->is_listed && block->span.end == span.end;
    return may_gain_comma ? without_separator(span.in(file_.text())) : without_ending(span.in(file_.text()));
  }

  const OutlinedText& file_;
  bool is_code_;
};

bool is_the_same(const Entry& a, const Entry& b) {
  return a.text == b.text && a.place == b.place && a.identity == b.identity;
}

std::string label_of(const Entry& entry) {
  const bool has_name = entry.block != nullptr && !entry.block->name.empty();
  return has_name ? entry.block->name
                  : fmt::format("`{}`", shortened(trim(line_around(entry.text, 0).in(entry.text)), 60));
}

class AddOnlyCheck {
 public:
  AddOnlyCheck(const AddOnly& lock, const OutlinedText& before, const OutlinedText& after,
               const outline::Names& rebound)
      : lock_(lock),
        rebound_(rebound),
        before_(before),
        after_(after),
        committed_(before.name(), lock.committed),
        old_(before),
        new_(after),
        head_(lock.committed == before.text() ? old_ : Entries(committed_)),
        old_names_(before),
        new_names_(after) {}

  [[nodiscard]] std::optional<std::string> changed_entry() const {
    std::set<std::pair<std::string_view, std::string_view>> in_head;
    for (const Entry& entry : head_.all) in_head.emplace(entry.place, entry.identity);
    auto next = new_.all.begin();
    for (const Entry& entry : old_.all) {
      if (!is_locked(span_of(entry.text, before_.text())) || !in_head.contains({entry.place, entry.identity})) continue;
      next = std::find_if(next, new_.all.end(), [&](const Entry& other) { return is_the_same(entry, other); });
      if (next == new_.all.end()) return "changes " + label_of(entry);
      const bool is_named = entry.block != nullptr && next->block != nullptr && !entry.block->name.empty();
      if (is_named && (rebound_.contains(entry.block->name) ||
                       new_names_.count_of(*next->block) > old_names_.count_of(*entry.block)))
        return fmt::format("defines {} again", label_of(entry));
      ++next;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::string> stray_entry() const {
    std::multiset<std::pair<std::string_view, std::string_view>> known;
    for (const Entry& entry : old_.all) known.emplace(entry.place, entry.text);
    for (const Entry& entry : new_.all) {
      if (const auto old = known.find({entry.place, entry.text}); old != known.end()) {
        known.erase(old);
        continue;
      }
      if (entry.block != nullptr && entry.block->own_begin == span_of(entry.text, after_.text()).begin) {
        const auto call = test_call_in(*entry.block, after_.text());
        if (call && call->is_exclusive) return fmt::format("adds {}, which turns the other tests off", label_of(entry));
      }
      const auto holder = old_.places.find(entry.place);
      if (entry.may_be_added || holder == old_.places.end() || !head_.places.contains(entry.place)) continue;
      if (!is_locked(holder->second != nullptr ? holder->second->span : Span{0, before_.text().size()})) continue;
      return fmt::format("adds `{}`, which is no definition or test",
                         shortened(trim(line_around(entry.text, 0).in(entry.text)), 60));
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::string> changed_import() const {
    const std::string_view head_text = lock_.committed == before_.text() ? before_.text() : committed_.text();
    std::set<std::string_view> in_head;
    for (const Block* block : head_.imports) {
      for (const std::string_view entry : outline::import_entries(block->own_span().in(head_text)))
        in_head.insert(entry);
    }
    for (const Block* block : old_.imports) {
      if (!is_locked(block->span)) continue;
      auto entries = outline::import_entries(block->own_span().in(before_.text()));
      std::erase_if(entries, [&](std::string_view entry) { return !in_head.contains(entry); });
      const auto has_them_all = [&](const Block* other) {
        const auto others = outline::import_entries(other->own_span().in(after_.text()));
        return std::ranges::all_of(entries,
                                   [&](std::string_view entry) { return std::ranges::count(others, entry) > 0; });
      };
      if (!entries.empty() && std::ranges::none_of(new_.imports, has_them_all))
        return fmt::format("changes `{}`", block->header);
      for (const std::string_view imported : outline::imported_names(before_, *block)) {
        const std::string name(imported);
        if (rebound_.contains(name) || new_names_.count_of(name) > old_names_.count_of(name))
          return fmt::format("defines {} again", name);
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool is_locked(Span span) const { return !lock_.within || lock_.within->contains(span); }

  const AddOnly& lock_;
  const outline::Names& rebound_;
  const OutlinedText& before_;
  const OutlinedText& after_;
  OutlinedText committed_;
  Entries old_;
  Entries new_;
  Entries head_;
  outline::Definitions old_names_;
  outline::Definitions new_names_;
};

}  // namespace

std::optional<std::string> add_only_breach(const AddOnly& lock, const OutlinedText& before, const OutlinedText& after,
                                           const outline::Names& rebound) {
  const AddOnlyCheck check(lock, before, after, rebound);
  if (auto breach = check.changed_entry()) return breach;
  if (auto breach = check.changed_import()) return breach;
  return check.stray_entry();
}

}  // namespace stet::fence
