#include "views/timeline/track_labels.h"

#include <QPainter>

namespace wakeline {
namespace {

class LabelPainter {
public:
    LabelPainter(QPainter& painter, const TimelineLayout& layout, const Theme& theme, const QFont& font)
        : painter_(painter), layout_(layout), desk_(layout.tracks.desk), theme_(theme), font_(font),
          boldFont_(font), metrics_(font) {
        boldFont_.setBold(true);
    }

    void paintAll() {
        std::vector<Track::Title> titles;
        for (const TimelineLayout::Pane& pane : layout_.panes()) {
            for (const TrackRow& row : pane.visibleRows())
                names_ << titles.emplace_back(row.track->title()).name;
        }
        auto title = titles.begin();
        for (const TimelineLayout::Pane& pane : layout_.panes()) {
            painter_.setClipRect(0, pane.top, layout_.plot.right() + 1, pane.height);
            for (const TrackRow& row : pane.visibleRows())
                paintRow({row, pane.y(row), pane.top < layout_.listed.top}, *title++);
        }
        painter_.setClipping(false);
    }

private:
    void paintRow(const TimelineLayout::PlacedRow& placed, const Track::Title& title) {
        const Track& track = *placed.row.track;
        const bool isHeading = track.style == Track::Style::Heading;
        const bool runsOn = placed.row.isOpenHeading();
        const QRect area(0, placed.y, layout_.labelWidth - (runsOn ? 0 : 1), placed.row.height);
        const bool isSelected = track.session().selection.nodes().contains(&track);
        if (isHeading || isSelected)
            painter_.fillRect(area, QColor(backgroundOfLabel(track, theme_)));
        if (isSelected)
            painter_.fillRect(0, area.top(), 3, area.height(), QColor(theme_.accent));
        if (desk_.hasSeveral() && !runsOn)
            painter_.fillRect(area.right() - 2, area.top(), 3, area.height(),
                              QColor(theme_.lineColour(track.machine())));
        const QRect chevron = layout_.chevron(placed);
        if (track.canCollapse() && !(isHeading && placed.isOnTop))
            paintChevron(QRectF(chevron).center(), desk_.tracks.isCollapsed(track));

        const bool showsPin = desk_.tracks.isPinned(track);
        QRect text(QPoint(chevron.right() + 1, area.top()), QPoint(runsOn     ? layout_.plot.right()
                                                                   : showsPin ? layout_.pin(placed).left()
                                                                              : area.right() - 4,
                                                                   area.bottom()));
        if (!title.legend.isEmpty())
            return paintLegend(text, title, track.note(layout_.tracks));
        const bool hasSecondLine = (track.style == Track::Style::TwoLines || placed.row.namesOwner) &&
                                   area.height() >= 2 * metrics_.height();
        const int top = text.top() + (hasSecondLine ? 2 : (chevron.height() - metrics_.height()) / 2);
        if (title.swatch != noThread)
            paintSwatch(text, top, theme_.threadColour(track.session().trace(), title.swatch));
        const bool detailIsBelow = track.style == Track::Style::TwoLines;
        int end = paintName(text, top, title.name, detailIsBelow ? QString() : title.detail, isHeading);
        if (hasSecondLine) {
            QStringList below{placed.row.namesOwner ? track.whereabouts() : QString(),
                              detailIsBelow ? title.detail : QString()};
            below.removeAll(QString());
            paintDim(text.left(), top + metrics_.height(), area.right() - 4,
                     below.join(QStringLiteral(" · ")), Qt::ElideMiddle);
        }
        if (desk_.hasSeveral() && isHeading && placed.row.level == 0 && !placed.isOnTop)
            end = paintMachine(std::max(layout_.labelWidth - 3, end + 8), top, track) - 8;
        if (!isHeading || runsOn || !track.canPin()) // else its activity is there
            paintNote(std::max(layout_.labelWidth + 8, end + 16), top, track.note(layout_.tracks));
    }

    /// Returns where it ends.
    int paintName(const QRect& text, int top, const QString& name, const QString& detail, bool isBold) {
        constexpr int gap = 6;
        painter_.setFont(isBold ? boldFont_ : font_);
        const QFontMetrics metrics = isBold ? QFontMetrics(boldFont_) : metrics_;
        const int detailWidth = detail.isEmpty() ? 0 : metrics_.horizontalAdvance(detail) + gap;
        const int room = text.width() - detailWidth;
        int width = metrics.horizontalAdvance(name);
        const QString shown = width <= room ? name : shortenedName(name, names_, metrics, room);
        if (width > room)
            width = metrics.horizontalAdvance(shown);
        painter_.setPen(QColor(theme_.text));
        painter_.drawText(text.left(), top + metrics.ascent(), shown);
        painter_.setFont(font_);
        painter_.setPen(QColor(theme_.dimText));
        if (room > 0)
            painter_.drawText(text.left() + width + gap, top + metrics_.ascent(), detail);
        return text.left() + width + detailWidth;
    }

    /// Returns where it ends.
    int paintMachine(int left, int top, const Track& track) {
        const QString name = metrics_.elidedText(oneLine(qt(track.session().trace().machine.name)),
                                                 Qt::ElideMiddle, layout_.plot.width() / 3);
        const QRect plate(left, top - 1, metrics_.horizontalAdvance(name) + 14, metrics_.height() + 2);
        const QRgb colour = theme_.lineColour(track.machine());
        painter_.fillRect(plate, QColor(colour));
        painter_.setPen(QColor(textColourOn(colour)));
        painter_.drawText(plate, Qt::AlignCenter, name);
        return plate.right();
    }

    void paintLegend(const QRect& area, const Track::Title& title, const QString& note) {
        const qsizetype lines = std::max(1, (area.height() - 4) / metrics_.height());
        const qsizetype shown = std::min(title.legend.size(), std::max<qsizetype>(1, lines - 1));
        int top = area.top() + 2;
        painter_.setFont(font_);
        paintNote(layout_.labelWidth + 8, top, note);
        for (qsizetype index = 0; index < shown; ++index, top += metrics_.height()) {
            QRect text = area;
            paintSwatch(text, top, theme_.lineColour(static_cast<std::size_t>(index)));
            painter_.setPen(QColor(theme_.text));
            painter_.drawText(text.left(), top + metrics_.ascent(),
                              shortenedName(title.legend[index], title.legend, metrics_, text.width()));
        }
        if (const qsizetype more = title.legend.size() - shown; lines > shown)
            paintDim(area.left(), top, layout_.labelWidth - 4,
                     more == 0 ? title.detail : QStringLiteral("and %1 more").arg(more), Qt::ElideMiddle);
    }

    void paintNote(int left, int top, const QString& note) {
        paintDim(left, top, layout_.plot.right() - 4, note, Qt::ElideRight);
    }

    void paintDim(int left, int top, int right, const QString& text, Qt::TextElideMode mode) {
        if (text.isEmpty())
            return;
        painter_.setPen(QColor(theme_.dimText));
        painter_.drawText(left, top + metrics_.ascent(), metrics_.elidedText(text, mode, right - left));
    }

    /// Takes its room from `text`.
    void paintSwatch(QRect& text, int top, QRgb colour) {
        painter_.fillRect(text.left(), top + metrics_.height() / 2 - 4, 8, 8, QColor(colour));
        text.setLeft(text.left() + 13);
    }

    void paintChevron(QPointF c, bool isCollapsed) {
        const QPolygonF points =
            isCollapsed ? QPolygonF({c + QPointF(-1.5, -4), c + QPointF(2.5, 0), c + QPointF(-1.5, 4)})
                        : QPolygonF({c + QPointF(-4, -2), c + QPointF(0, 2), c + QPointF(4, -2)});
        painter_.setRenderHint(QPainter::Antialiasing);
        painter_.setPen(QPen(QColor(theme_.dimText), 1.4));
        painter_.drawPolyline(points);
        painter_.setRenderHint(QPainter::Antialiasing, false);
    }

    QPainter& painter_;
    const TimelineLayout& layout_;
    const Desk& desk_;
    const Theme& theme_;
    QFont font_;
    QFont boldFont_;
    QFontMetrics metrics_;
    /// Of all rows in sight.
    QStringList names_;
};

} // namespace

QRgb backgroundOfLabel(const Track& track, const Theme& theme) {
    if (track.session().selection.nodes().contains(&track))
        return blend(theme.panel, theme.accent, 56);
    return track.style == Track::Style::Heading ? theme.header : theme.panel;
}

QString shortenedName(const QString& name, const QStringList& others, const QFontMetrics& metrics,
                      int width) {
    // Packages and paths, such as com.google.android.gms, start alike, and read best from the start of a
    // piece.
    const bool hasPieces = (name.count('.') >= 2 || name.startsWith('/')) && !name.contains(' ');
    QString plain = metrics.elidedText(name, hasPieces ? Qt::ElideLeft : Qt::ElideMiddle, width);
    if (const qsizetype piece =
            std::ranges::find_if(plain, [](QChar c) { return c == '.' || c == '/'; }) - plain.begin();
        hasPieces && plain != name && piece < plain.size() / 2)
        plain.remove(1, piece);
    const qsizetype cut = plain.indexOf(QChar(0x2026));
    if (cut < 0)
        return plain;
    qsizetype difference = -1;
    for (const QString& other : others) {
        if (other != name && other.startsWith(plain.left(cut)) && other.endsWith(plain.mid(cut + 1)))
            difference =
                std::max<qsizetype>(difference, std::ranges::mismatch(name, other).in1 - name.begin());
    }
    if (difference < 0)
        return plain;
    constexpr qsizetype lead = 6;
    return metrics.elidedText(difference <= lead + 1 ? name : QChar(0x2026) + name.mid(difference - lead),
                              Qt::ElideRight, width);
}

void paintTrackLabels(QPainter& painter, const TimelineLayout& layout, const Theme& theme,
                      const QFont& font) {
    LabelPainter(painter, layout, theme, font).paintAll();
}

} // namespace wakeline
