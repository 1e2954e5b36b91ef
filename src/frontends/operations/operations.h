// Every operation, by the file that declares it.
#pragma once
#include "frontends/operations/operation.h"

namespace stet::operations {

// critique.cpp
extern const Operation kAnalyze, kCritiqueFile, kDismissals, kDismiss, kRestore, kRules, kMute;
// edits.cpp
extern const Operation kEdit, kPlan, kGenerate;
// file_edits.cpp
extern const Operation kEditFile, kApplyToFiles, kEditSection;
// files.cpp
extern const Operation kFiles, kFindText, kCreateFile, kFile, kRevision, kSaveFile, kLocks, kSetLock, kRead;
// history.cpp
extern const Operation kHistory, kPastChange, kUndo, kUndoHunk, kRedo, kUndoOwnChange;
// locate.cpp
extern const Operation kLocate, kLocateInFile;
// outline.cpp
extern const Operation kOutline, kOutlineFile;
// proposals.cpp
extern const Operation kCommit;
// references.cpp
extern const Operation kReferences, kReferencesForAgent;
// reviews.cpp
extern const Operation kReviews, kReview, kReviewForAgent, kPastReview, kVerdict, kLessons, kForgetLesson, kFix;
extern const Operation kReviewedText, kReviewReport, kBeginRun, kRuns, kEndRun;
// search.cpp
extern const Operation kSearch;
// sessions.cpp
extern const Operation kCreateSession, kSession, kDeleteSession, kUndoInSession, kChat;
// status.cpp
extern const Operation kStatus, kStats, kActivity;
// texts.cpp
extern const Operation kSuggest, kApply;
// threads.cpp
extern const Operation kThread, kClearThread, kAsk, kGoOn, kDecide;

}  // namespace stet::operations
