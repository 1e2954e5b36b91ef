// The four read-only tools, as a model is offered them. MCP and HTTP answer with the same code.
#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "core/base/secrets.h"
#include "infra/context/tree.h"
#include "infra/model/model.h"

namespace stet::context {

/// One thing that a model looked at.
struct Lookup {
  std::string tool;                ///< "read", "outline", "search" or "references".
  std::string subject;             ///< For people, and without secrets: "src/pay.py:10-24", a name, a query.
  std::vector<std::string> files;  ///< Those that the result showed something of. None if it failed.

  /// "read src/pay.py:10-24"
  [[nodiscard]] std::string label() const { return tool + ' ' + subject; }
};
BOOST_DESCRIBE_STRUCT(Lookup, (), (tool, subject, files))

[[nodiscard]] std::vector<model::Tool> lookup_tools();

struct LookupAnswer {
  Lookup lookup;
  model::ToolResult result;  ///< Masked. A mistake in the call is a failed result that says how to mend it.
};

/// `call` names one of lookup_tools(). A result of over `most_bytes` is cut short, and says how to get the rest.
[[nodiscard]] LookupAnswer look_up(const Tree& tree, const model::ToolCall& call, SecretMask& mask,
                                   std::size_t most_bytes, const Run& run);

}  // namespace stet::context
