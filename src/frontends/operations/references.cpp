#include "frontends/operations/references.h"

#include "frontends/operations/operations.h"
#include "infra/context/answers.h"

namespace stet::operations {
namespace {

Outcome<References> references_in_workspace(const std::string& name, const context::ReferenceFilter& filter,
                                            const Call& call) {
  const auto& [config, workspace, store, models] = call.services;
  const auto tree = context::Tree::of_work_tree({config, workspace, store, models});
  return references_of(STET_TRY(context::references(tree, name, call.start(), filter)));
}

Outcome<References> references_for_agent(const context::ReferencesRequest& request, const Call& call) {
  return references_in_workspace(request.name, request.as_filter(), call);
}

/// The server offers no dotfiles.
Outcome<References> visible_references(const context::ReferencesRequest& request, const Call& call) {
  context::ReferenceFilter filter = request.as_filter();
  filter.without = {".*"};
  return references_in_workspace(request.name, filter, call);
}

}  // namespace

const Operation kReferences =
    declare<visible_references>("references", Effect::Reads, "The definitions, overrides and uses of a name");
const Operation kReferencesForAgent = declare<references_for_agent>(
    "references", Effect::Reads, "Find a name's definitions, overrides and uses, each with its block.");

References references_of(const context::References& all) {
  const auto reference_of = [](const context::Reference& each) {
    return Reference{
        each.kind, each.file, each.line, each.text, each.block, each.block_lines.first, each.block_lines.last};
  };
  return {list_of(all.found, reference_of), all.more, context::text_of(all, kMostTextBytes)};
}

}  // namespace stet::operations
