// An answer as it arrives, with each secret's mask turned back, even one that comes in two pieces.
#pragma once
#include <algorithm>
#include <string>
#include <string_view>

#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "infra/system/run.h"

namespace stet::edit {

class AnswerStream {
 public:
  AnswerStream(const SecretMask& secrets, const Run& run) : secrets_(secrets), run_(run) {}

  /// A mask is one word, so the last word waits for the next piece.
  void add(std::string_view piece) {
    waiting_ += piece;
    const auto is_of_a_mask = [&](char c) { return secrets_.count() > 0 && (is_alnum(c) || c == '_'); };
    send(waiting_.rend() - std::find_if_not(waiting_.rbegin(), waiting_.rend(), is_of_a_mask));
  }
  void finish() { send(waiting_.size()); }

 private:
  void send(std::size_t bytes) {
    if (bytes > 0) run_.emit({Event::Kind::Text, "answer", secrets_.unmask(waiting_.substr(0, bytes))});
    waiting_.erase(0, bytes);
  }

  const SecretMask& secrets_;
  const Run& run_;
  std::string waiting_;
};

}  // namespace stet::edit
