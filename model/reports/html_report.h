#pragma once

#include "model/reports/bookmark.h"
#include "model/tables/rows.h"
#include "model/trace/trace.h"

namespace wakeline {

/// How every report starts, by which an earlier one is told from a systrace.
constexpr std::string_view startOfReport = "<!DOCTYPE html>\n<!-- A report by Wakeline -->\n";

struct ReportRequest {
    TimeRange range = {};
    std::vector<Bookmark> bookmarks = {};
};

/// One page with the findings, the bookmarks, figures of latency and the trace's health. It has no script and
/// fetches nothing.
std::string htmlReport(const Shared<Trace>& trace, const ReportRequest& request, Job& job);

} // namespace wakeline
