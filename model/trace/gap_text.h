#pragma once

#include "model/trace/trace.h"

#include <string>

namespace wakeline {

/// "31 events lost on CPU 2", or "Events missing on CPU 2" where the recorder did not mark it.
std::string titleOf(const Gap& gap);
/// How it is known that events are missing there, in a sentence.
std::string evidenceOf(const Trace& trace, const Gap& gap);
/// How to record without that gap, in a sentence.
std::string cureOf(const Trace& trace, const Gap& gap);

} // namespace wakeline
