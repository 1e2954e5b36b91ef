// From a reply in any format to one ChangeSet for each file that it touches.
#pragma once
#include <cstddef>
#include <span>
#include <string_view>

#include "core/patch/resolve.h"
#include "core/reply/reply.h"

namespace stet::reply {

/// The edits that resolve_reply() makes, in the order that its refusals count them.
[[nodiscard]] ParsedReply read_reply(std::string_view text, std::string_view default_file, const patch::Reader& read);

/// Reads the reply with the files in view, and gives its edits to patch::resolve(). `default_file`, if not empty, is
/// the target of edits that name none.
[[nodiscard]] Result<patch::Resolution> resolve_reply(std::string_view text, std::string_view default_file,
                                                      const patch::Reader& read,
                                                      std::span<const std::size_t> readings = {});

}  // namespace stet::reply
