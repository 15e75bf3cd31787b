#pragma once

#include "model/export/csv_writer.h"
#include "model/export/export.h"

namespace wakeline {

/// A CsvWriter that hands its rows to a sink in large pieces, so that its memory does not grow with them.
class CsvStream : private CsvWriter {
public:
    CsvStream(const ByteSink& sink, bool verbatim) : CsvWriter(verbatim), sink_(sink) {}

    using CsvWriter::cell;
    using CsvWriter::digits;
    using CsvWriter::empty;
    using CsvWriter::number;
    using CsvWriter::text;

    void endRow() {
        CsvWriter::endRow();
        if (bytes().size() >= pieceSize)
            flush();
    }
    /// Must follow the last row. No destructor does it, because the sink may throw.
    void flush() {
        sink_(bytes());
        clear();
    }

private:
    static constexpr std::size_t pieceSize = 1 << 18;

    const ByteSink& sink_;
};

} // namespace wakeline
