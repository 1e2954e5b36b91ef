// What an editor is shown of a Document.
#pragma once
#include <cstddef>
#include <string_view>

#include "core/base/json.h"
#include "frontends/lsp/document.h"

namespace stet::lsp {

// The commands of `workspace/executeCommand`. Each takes one object, with the document's `uri`.
inline constexpr std::string_view kDismiss = "stet.gadfly.dismiss";        ///< id, ruleId, quote
inline constexpr std::string_view kMute = "stet.gadfly.mute";              ///< ruleId
inline constexpr std::string_view kAccept = "stet.review.accept";          ///< id
inline constexpr std::string_view kReject = "stet.review.reject";          ///< id, why?
inline constexpr std::string_view kApplyFix = "stet.review.fix";           ///< id
inline constexpr std::string_view kCarryOut = "stet.directive.carryOut";   ///< line, from 0, and version
inline constexpr std::string_view kEditSelection = "stet.selection.edit";  ///< range, version and request

/// What the client said that it can do.
struct Client {
  PositionEncoding encoding = PositionEncoding::Utf16;
  bool markdown_hover = false;
  bool versioned_edits = false;
};

/// The parameters of `textDocument/publishDiagnostics`.
[[nodiscard]] json::object diagnostics_of(const Document& document, const Client& client);
/// The parameters of `stet/locks`.
[[nodiscard]] json::object locks_of(const Document& document, const std::vector<LockedSpan>& locks,
                                    const Client& client);
/// Null if there is nothing at `offset`.
[[nodiscard]] json::value hover_at(const Document& document, std::size_t offset, const Client& client);
/// For the lines that `span` touches. No action on an annotation changes the text.
[[nodiscard]] json::array actions_at(const Document& document, Span span, const Client& client);
/// A WorkspaceEdit for the document as it is.
[[nodiscard]] json::object workspace_edit(const Document& document, const ChangeSet& change, const Client& client);

}  // namespace stet::lsp
