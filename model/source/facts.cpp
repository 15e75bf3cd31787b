#include "model/source/facts.h"

#include "model/base/text.h"

namespace wakeline {

Phase phaseAfterSwitch(std::string_view letters) {
    if (letters == "R" || letters == "R+")
        return Phase::Preempted;
    if (letters.starts_with('X') || letters.starts_with('Z') || letters.starts_with('x'))
        return Phase::Dead;
    // Before Linux 4.14, D|N is an idle kernel thread, not one that waits for I/O.
    if (letters.starts_with('D') && !contains(letters, "N"))
        return Phase::Stalled;
    return Phase::Sleeping;
}

} // namespace wakeline
