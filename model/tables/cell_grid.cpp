#include "model/tables/cell_grid.h"

#include "model/trace/event_parts.h"

namespace wakeline {

CellGrid::CellGrid(const Trace& trace, const EventView& view, std::span<const EventId> events,
                   std::span<const std::size_t> columns, Job& job)
    : width_(columns.size()), types_(events.size() * width_), values_(types_.size()) {
    const EventParts parts({0, static_cast<EventId>(events.size())}, 1 << 15);
    std::vector<std::unique_ptr<EventReader>> readers(job.threads());
    parallelFor(job, parts.count(), [&](std::size_t part, unsigned worker) {
        if (!readers[worker])
            readers[worker] = std::make_unique<EventReader>(trace);
        StringCache texts(texts_);
        const EventRange rows = parts[part];
        for (std::size_t row = rows.first; row < rows.last; ++row) {
            job.throwIfCancelled();
            for (std::size_t column = 0; column < width_; ++column) {
                const Cell cell = view.cell(*readers[worker], events[row], columns[column]);
                types_[row * width_ + column] = cell.type;
                values_[row * width_ + column] =
                    cell.type == Cell::Type::Text ? texts.intern(cell.text) : cell.integer;
            }
        }
        job.setProgress(parts.progressAfter(part));
    });
}

} // namespace wakeline
