#pragma once

#include "model/trace/trace.h"

#include <string>

namespace wakeline {

/// How it is known that events are missing there, in a sentence.
std::string evidenceOf(const Trace& trace, const Gap& gap);
/// How to record without that gap, in a sentence.
std::string cureOf(const Trace& trace, const Gap& gap);

} // namespace wakeline
