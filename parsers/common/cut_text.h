#pragma once

#include "model/export/cut.h"

#include <fmt/core.h>

// What the cuts that are written as text share.

namespace wakeline {

/// As `perf script --show-lost-events` prints it.
inline std::string perfLineOfLoss(const Cut::Loss& loss, const Clock& clock, Timestamp time) {
    return fmt::format("{:>16} {:>5} [{:03}] {:>15}: PERF_RECORD_LOST lost {}\n", ":-1", -1,
                       loss.origin.cpu == noCpu ? -1 : static_cast<int>(loss.origin.cpu), clock.time(time),
                       loss.lost == unknownLoss ? 0 : loss.lost);
}

/// Passes the text on once enough of it has gathered.
inline void writeIfLong(const Cut& cut, std::string& text) {
    constexpr std::size_t pieceSize = 1 << 18;
    if (text.size() >= pieceSize) {
        cut.write(text);
        text.clear();
    }
}

} // namespace wakeline
