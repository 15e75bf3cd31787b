#include "tests/query/query_fixtures.h"

#include "model/sql/sql.h"

#include <fmt/core.h>

#include <random>

namespace wakeline::testing {

TraceWriter eventfulSchedule(unsigned seed, int steps) {
    constexpr std::uint32_t scheduledCpus = 3;
    TraceWriter writer = busySchedule(seed, scheduledCpus, steps, 200);
    std::mt19937 random(seed);
    Timestamp time = 1'000'000'000;
    for (int step = 0; step < steps / 10; ++step) {
        time += static_cast<Duration>(random() % 2000);
        const At at{time, scheduledCpus, static_cast<Tid>(100 + random() % 12)};
        const auto dice = random() % 10;
        if (dice == 0)
            writer.rename(at, fmt::format("t{}", 100 + random() % 12));
        else if (dice == 1)
            writer.fork(at, static_cast<Tid>(109 + random() % 3));
        else if (dice == 2)
            writer.marker(at, fmt::format("C|100|level|{}", random() % 9));
        else
            writer.marker(at, fmt::format("job: id={} note={}", random() % 9, dice < 6 ? "S" : "t101"));
    }
    return writer;
}

QStringList sqlRows(Opened& opened, const std::string& query, TimeRange window, const std::string& filter) {
    std::string csv;
    exportSql(
        opened.catalog, {query, window, filter}, [&](std::string_view bytes) { csv += bytes; }, opened.job);
    return QString::fromStdString(csv).split("\r\n", Qt::SkipEmptyParts).mid(1);
}

} // namespace wakeline::testing
