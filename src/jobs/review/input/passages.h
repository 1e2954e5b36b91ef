// Lines of several files, gathered within a budget and joined where they meet. Pure.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "infra/context/gather.h"
#include "jobs/review/input/places.h"

namespace stet::review {

class PassageList {
 public:
  /// Adds the lines around a place that has `word`. False if that would take the whole list past `most_tokens`.
  bool add(context::Role role, const Place& place, std::string_view word, std::size_t most_tokens);
  [[nodiscard]] bool shows(const context::Reference& line) const;
  /// In the order they were added.
  [[nodiscard]] std::vector<context::Document> documents() const;

 private:
  struct Passage {
    context::Role role;
    const context::NameReader* file;
    LineRange lines;
    std::vector<std::string> reasons;
  };
  std::vector<Passage> passages_;
  std::size_t tokens_ = 0;
};

}  // namespace stet::review
