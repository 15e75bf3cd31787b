#include "model/export/window_export.h"

#include "model/export/csv_writer.h"

namespace wakeline {

std::uint64_t exportWindows(const Trace& trace, ExportRequest request,
                            const std::vector<NamedWindow>& windows, const ByteSink& sink, Job& job) {
    std::uint64_t rows = 0;
    std::string out;
    for (const NamedWindow& window : windows) {
        CsvWriter cell(request.verbatim);
        cell.text(window.name).endRow();
        const std::string_view name = cell.bytes().substr(0, cell.bytes().size() - 2);
        bool isInHeader = true;
        bool isInQuotes = false;
        request.window = window.times;
        const auto addColumn = [&](std::string_view bytes) {
            out.clear();
            for (const char c : bytes) {
                isInQuotes = isInQuotes != (c == '"');
                if (!isInHeader || &window == windows.data()) {
                    if (c == '\r' && !isInQuotes)
                        out.append(",").append(isInHeader ? "window" : name);
                    out += c;
                }
                isInHeader = isInHeader && (c != '\n' || isInQuotes);
            }
            sink(out);
        };
        rows += exportCsv(trace, request, addColumn, job);
    }
    return rows;
}

} // namespace wakeline
