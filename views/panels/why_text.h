#pragma once

#include "model/analysis/critical_path.h"
#include "model/analysis/explanation.h"
#include "model/analysis/findings/findings.h"
#include "views/common/article.h"

namespace wakeline {

// The sections of the details that say why. Their links are `share:N` and `link:N`, by index.

void writeExplanation(const Trace& trace, const Explanation& explanation, Article& article);
/// Evidence links to `event:ID`.
void writeFinding(const Trace& trace, const Finding& finding, std::size_t episode, Article& article);
/// Its links are to intervals of threads.
void writeBreakdown(const Trace& trace, const Breakdown& breakdown, const QString& heading, Article& article);
std::optional<IntervalRef> intervalOfLink(const QString& link);
void writeCriticalPath(const Trace& trace, const CriticalPath& path, Article& article);

} // namespace wakeline
