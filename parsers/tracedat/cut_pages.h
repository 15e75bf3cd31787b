#pragma once

#include "model/export/cut.h"
#include "parsers/tracedat/recording.h"

namespace wakeline::tracedat {

/// The ring-buffer pages of one CPU in a cut, compressed as version 7 stores them.
struct CutPages {
    Origin origin;
    std::string stored;
};

/// The window's events on new pages, with their own bytes and raw times. Ordered by buffer, then CPU.
std::vector<CutPages> pagesOfCut(const Recording& recording, const Layout& layout, const Cut& cut, Job& job);

/// With zstd, after its packed and its plain size.
std::string packedBlock(std::string_view plain, ByteOrder order);

} // namespace wakeline::tracedat
