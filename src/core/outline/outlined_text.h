// A text with its outline, which is made once, when it is first asked for.
#pragma once
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "core/outline/outline.h"

namespace stet::outline {

/// Views the name and the text, which must outlive it. Not to be shared between threads.
class OutlinedText {
 public:
  OutlinedText(std::string_view name, std::string_view text) : name_(name), text_(text) {}
  OutlinedText(const Language& language, std::string_view text) : text_(text), language_(&language) {}
  /// `outline` is the text's, and may lack blocks that its reader has no use for.
  OutlinedText(std::string_view name, std::string_view text, Outline outline)
      : name_(name), text_(text), outline_(std::move(outline)) {}
  /// `changed` is what `change` makes of `before`.
  OutlinedText(const OutlinedText& before, const ChangeSet& change, std::string_view changed)
      : name_(before.name_), text_(changed), outline_(before.outline().after(language(), change, changed)) {}

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const Language& language() const {
    if (language_ == nullptr) language_ = &language_of(name_, text_);
    return *language_;
  }
  [[nodiscard]] const Outline& outline() const {
    if (!outline_) outline_.emplace(language(), text_);
    return *outline_;
  }
  [[nodiscard]] const std::vector<Block>& blocks() const { return outline().blocks(); }
  [[nodiscard]] const Block* parent_of(const Block& block) const { return outline().parent_of(block); }

 private:
  std::string_view name_;
  std::string_view text_;
  mutable const Language* language_ = nullptr;
  mutable std::optional<Outline> outline_;
};

}  // namespace stet::outline
