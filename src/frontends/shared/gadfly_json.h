// Gadfly's data contracts as JSON. Offsets count UTF-16 units of the whole text.
#pragma once
#include <cstdint>
#include <string_view>

#include "core/base/json.h"
#include "core/text/offsets.h"
#include "frontends/shared/diagnostics.h"
#include "jobs/gadfly/gadfly.h"

namespace stet::frontend {

struct GadflyAnalyzeRequest {
  Snapshot note;  ///< `noteId` and `plainText`.
  std::int64_t doc_version = 0;
  gadfly::Request request;
};

/// Reads {noteId,docVersion,changedRanges,plainText,contextWindow,known?,builtinOnly?,strict?,density?}, where
/// `known` holds annotations as they were given, with `anchor.from` and `to` mapped to `plainText` if the client can.
/// Without `changedRanges`, or with none, the whole text is analysed. The error (Usage) names the field.
[[nodiscard]] Result<GadflyAnalyzeRequest> read_gadfly_request(const json::value& body);

/// {id,anchor:{blockId,from,to,quote},category,severity,explanation,rule,question,ruleId,source}, where `source` is
/// "builtin", "model" or "model-words".
[[nodiscard]] json::object annotation_json(const gadfly::Annotation& annotation, const Utf16Map& offsets);
/// Each as above, with `file`, `line` and `column`, which count from 1.
[[nodiscard]] json::array annotations_json(const Snapshot& note, const std::vector<gadfly::Annotation>& annotations);
[[nodiscard]] std::vector<Diagnostic> diagnostics_of(const Snapshot& note,
                                                     const std::vector<gadfly::Annotation>& annotations);
/// [{type:"annotate",annotation} | {type:"clear",annotationId}]
[[nodiscard]] json::array actions_json(std::string_view text, const std::vector<gadfly::Action>& actions);
/// {provider,model,usesModel,hosted,strict}
[[nodiscard]] json::object critic_json(const gadfly::Critic& critic);
/// {id,file,ruleId,quote}
[[nodiscard]] json::object dismissal_json(const gadfly::Dismissal& dismissal);
/// {id,category,severity,rule,explanation,questions,builtin,enabled,muted}
[[nodiscard]] json::object rule_json(const gadfly::RuleListing& rule);

}  // namespace stet::frontend
