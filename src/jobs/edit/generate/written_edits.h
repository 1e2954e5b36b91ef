// The edits in the main model's reply: its tool calls, or else its own words.
#pragma once
#include <string>
#include <vector>

#include "core/base/secrets.h"
#include "core/reply/tool_calls.h"
#include "infra/model/model.h"

namespace stet::edit {

struct WrittenEdits {
  /// With secrets unmasked. Empty if there are none or one is broken, and then `transcript` is what there is to read.
  std::vector<reply::ToolCall> calls;
  /// What the model wrote, with its calls as JSON and secrets still masked: to keep, and to quote in a repair.
  std::string transcript;
  std::string words;  ///< What it said beside its calls, with secrets still masked.
};

[[nodiscard]] WrittenEdits edits_in(const model::Reply& reply, const SecretMask& secrets);

}  // namespace stet::edit
