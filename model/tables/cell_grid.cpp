#include "model/tables/cell_grid.h"

#include "model/base/memory_guard.h"
#include "model/trace/event_pieces.h"

namespace wakeline {

CellGrid::CellGrid(const Rows& rows, std::span<const std::size_t> columns, Job& job)
    : width_(columns.size()) {
    constexpr std::size_t rowsBetweenChecks = 256;
    requireMemory(rows.count * width_ * (sizeof(Cell::Type) + sizeof(std::int64_t)));
    types_.resize(rows.count * width_);
    values_.resize(types_.size());
    const EventPieces pieces({0, static_cast<EventId>(rows.count)}, 1 << 15);
    std::vector<Rows::CellReader> readers(job.threads());
    parallelFor(job, pieces.count(), [&](std::size_t piece, unsigned worker) {
        if (!readers[worker])
            readers[worker] = rows.makeReader();
        StringCache texts(texts_);
        for (std::size_t row = pieces[piece].first, last = pieces[piece].last; row < last; ++row) {
            job.throwIfCancelled();
            if (row % rowsBetweenChecks == 0)
                watchMemory();
            for (std::size_t column = 0; column < width_; ++column) {
                const Cell cell = readers[worker](row, columns[column]);
                types_[row * width_ + column] = cell.type;
                values_[row * width_ + column] =
                    cell.type == Cell::Type::Text ? texts.intern(cell.text) : cell.integer;
            }
        }
        job.setProgress(pieces.progressAfter(piece));
    });
}

} // namespace wakeline
