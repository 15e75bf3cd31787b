#pragma once

#include "model/analysis/critical_path.h"
#include "model/analysis/explanation.h"
#include "views/common/article.h"

namespace wakeline {

// The sections of the details that say why. Their links are `share:N` and `link:N`, by index.

void writeExplanation(const Trace& trace, const Explanation& explanation, Article& article);
void writeCriticalPath(const Trace& trace, const CriticalPath& path, Article& article);

} // namespace wakeline
