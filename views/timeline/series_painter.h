#pragma once

#include "model/trace/trace.h"
#include "views/common/theme.h"
#include "views/timeline/lane_painter.h"
#include "views/timeline/track_caption.h"

namespace wakeline {

/// Paints a series as steps. Each column shows the lowest and the highest value that it covers, so no peak is
/// lost.
class SeriesPainter {
public:
    explicit SeriesPainter(const Trace& trace) : trace_(trace) {}

    void prepare(const Theme& theme, const QFont& font, qreal pixelRatio);
    /// The scale always includes `floor`, which is drawn as nothing unless values lie below it.
    void paintSteps(const Series& series, const LanePainter::Band& band, QRgb colour, double floor,
                    Unit unit);
    /// Marks samples above 0 along the bottom and the others along the top.
    void paintArrivals(const Series& series, const LanePainter::Band& band);

private:
    /// Calls `take(x, first, last)` for each column, with the samples that lie in it.
    template <typename Take>
    void forEachColumn(const Series& series, const LanePainter::Band& band, Take take) const;
    [[nodiscard]] int pixels(double logical) const { return std::max(1, qRound(logical * pixelRatio_)); }

    const Trace& trace_;
    const Theme* theme_ = nullptr;
    qreal pixelRatio_ = 1;
    ColumnStrip strip_;
    LabelCache labels_;
};

} // namespace wakeline
