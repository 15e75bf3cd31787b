#pragma once

#include "model/analysis/thread_summary.h"
#include "views/common/article.h"

namespace wakeline {

/// The details of a thread whose name was clicked. Its links to wakers are `thread:ID`.
void writeThreadSummary(const Trace& trace, const ThreadSummary& summary, Article& article);

} // namespace wakeline
