#include "app/files/table_file.h"

#include "model/export/parquet_sink.h"
#include "model/export/whole_export.h"

#include <filesystem>

namespace wakeline {

std::unique_ptr<RowSink> makeTableSink(std::string_view path, const ByteSink& bytes, const Trace* trace,
                                       bool verbatim, const Job& job) {
    if (!namesParquet(path))
        return std::make_unique<CsvSink>(bytes, verbatim);
    ParquetMetadata metadata{{"wakeline.version", WAKELINE_VERSION}};
    if (trace != nullptr)
        metadata.insert(metadata.end(), {{"wakeline.trace", std::filesystem::path(trace->path).filename()},
                                         {"wakeline.clock", trace->clock().name},
                                         {"wakeline.time_unit", std::string(timeUnitOf(trace->clock()))}});
    return makeParquetSink(bytes, metadata, job);
}

std::size_t writeAllTables(const std::string& folder, const Catalogs& catalogs, TimeRange range,
                           const MachineRows::TracksOf& tracksOf, Job& job) {
    std::size_t count = 0;
    writeFolder(folder, [&](const std::string& staged) {
        count = forEachTable(catalogs, range, tracksOf, job, [&](const std::string& name, const auto& write) {
            const std::string path = staged + '/' + name + ".parquet";
            writeOutput(path, {}, [&](const ByteSink& bytes) {
                write(*makeTableSink(path, bytes, &catalogs.front()->trace(), true, job));
            });
        });
        job.throwIfCancelled();
    });
    return count;
}

} // namespace wakeline
