// Literal requests, carried out with no model: change X to Y; remove, rename or move a section; add text to one.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "jobs/edit/source.h"
#include "jobs/landing/landing.h"

namespace stet::edit {

/// One thing that the rules set out to do. The fence has yet to decide how much of it is done.
struct Deed {
  std::string words;  ///< "Removed the Cache section"; for replacements, what follows their count.
  std::vector<landing::PlacedEdit> replacements;
};

/// Fills in the edits of `intent`. Typed directives whose reason is literal count too.
/// A request that describes a change instead of spelling it fails (Config), with how to set a model.
[[nodiscard]] Result<std::vector<Deed>> carry_out_literally(std::string_view message, const Sources& sources,
                                                            landing::Intent& intent);
/// For people: as much of the deeds as is inside the Proposal's fence.
[[nodiscard]] std::string account_of(const std::vector<Deed>& deeds, const landing::Proposal& proposal);

}  // namespace stet::edit
