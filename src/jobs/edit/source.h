// A file that is being edited, with its outline.
#pragma once
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "core/fence/mark.h"
#include "core/outline/outline.h"
#include "core/text/snapshot.h"

namespace stet::edit {

/// Views the Snapshot, which must outlive it.
class Source {
 public:
  explicit Source(const Snapshot& file)
      : name(file.name), text(file.text), language(&outline::language_of(name, text)) {}

  [[nodiscard]] bool is_markdown() const { return language->structure == outline::Structure::Markdown; }

  [[nodiscard]] Span all() const { return {0, text.size()}; }

  /// Made when it is first asked for, which a literal replacement never does. Copies and threads share it.
  [[nodiscard]] const outline::Outline& outline() const {
    std::call_once(lazy_->once, [&] { lazy_->outline = outline::Outline(*language, text); });
    return lazy_->outline;
  }

  std::string_view name;
  std::string_view text;
  const outline::Language* language;

 private:
  struct LazyOutline {
    std::once_flag once;
    outline::Outline outline;
  };
  std::shared_ptr<LazyOutline> lazy_ = std::make_shared<LazyOutline>();
};

using Sources = std::vector<Source>;

/// The target of the mark that lets an addition go wherever the main model sees fit.
inline constexpr std::string_view kAnywhere = "anywhere";
inline constexpr std::string_view kWholeFile = "the whole file";

[[nodiscard]] inline Sources sources_of(const std::vector<Snapshot>& files) {
  return Sources(files.begin(), files.end());
}

[[nodiscard]] constexpr bool opens(const fence::Mark& mark) { return mark.directive != fence::Directive::Keep; }
/// Whether it lets text that is there change or go.
[[nodiscard]] constexpr bool alters(const fence::Mark& mark) {
  return opens(mark) && mark.directive != fence::Directive::Add;
}
[[nodiscard]] constexpr bool by_model(const fence::Mark& mark) { return mark.source == fence::MarkSource::Model; }
/// Whether the user opened it, by a flag, a choice or a typed directive.
[[nodiscard]] constexpr bool opens_by_hand(const fence::Mark& mark) { return opens(mark) && !by_model(mark); }
/// Whoever drew them, and for whatever reason.
[[nodiscard]] inline bool same_mark(const fence::Mark& a, const fence::Mark& b) {
  return a.directive == b.directive && a.file == b.file && a.span == b.span;
}
/// A directive in the file that asks for work.
[[nodiscard]] constexpr bool is_typed_order(const fence::Mark& mark) {
  return opens(mark) && mark.source == fence::MarkSource::Typed;
}

}  // namespace stet::edit
