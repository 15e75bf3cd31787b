#pragma once

#include "model/export/export.h"

namespace wakeline {

struct NamedWindow {
    std::string name;
    TimeRange times;
};

/// One table for several windows in turn, with a last column `window` that names each row's. The request's
/// own window is ignored. Returns the number of rows.
std::uint64_t exportWindows(const Trace& trace, ExportRequest request,
                            const std::vector<NamedWindow>& windows, const ByteSink& sink, Job& job);

} // namespace wakeline
