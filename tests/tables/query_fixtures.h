#pragma once

#include "model/tables/event_catalog.h"
#include "tests/support/fixtures.h"

namespace wakeline::testing {

/// A trace with its catalog.
struct Opened {
    explicit Opened(std::shared_ptr<const Trace> loaded) : trace(std::move(loaded)), catalog(*trace, job) {}

    std::shared_ptr<const Trace> trace;
    Job job{2};
    EventCatalog catalog;
};

/// One marker every 10 ns, from thread 1. The text `LOSS` stands for lost events.
TraceWriter markers(const QStringList& texts);

/// A busy schedule with renames, reused tids and the injected event `job: id=N note=WORD`.
TraceWriter eventfulSchedule(unsigned seed, int steps);

/// The same trace as a format would give it that has no RecordReader::readField(), and lists fields
/// backwards.
std::shared_ptr<const Trace> withoutQuickFields(std::shared_ptr<const Trace> trace);

/// The rows of a query as CSV lines, without the header.
QStringList sqlRows(Opened& opened, const std::string& query, TimeRange range = {},
                    const std::string& filter = {});

} // namespace wakeline::testing
