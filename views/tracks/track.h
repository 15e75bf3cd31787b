#pragma once

#include "model/base/text.h"
#include "model/trace/labels.h"
#include "views/common/wording.h"
#include "views/tracks/track_painter.h"

class QMenu;

namespace wakeline {

class TrackList;

/// Heights in logical pixels. They follow the font.
struct TrackMetrics {
    /// Above and below a track's spans.
    static constexpr int margin = 3;

    int heading;
    int cpu;
    int states;
    int span;
    int series;

    explicit TrackMetrics(int line)
        : heading(line + 8), cpu(line + 12), states(line + 8), span(line + 3), series(2 * line + 6) {}
    /// Of that many lanes of spans, and the margin below them.
    [[nodiscard]] int spans(std::size_t lanes) const {
        constexpr std::size_t deepestShown = 10000; // keeps a row's height far from overflow
        return static_cast<int>(std::min(deepestShown, lanes)) * span + margin;
    }
};

/// Where a lane's bars lie, in logical pixels from the top of its track.
struct LanePlace {
    LaneRef lane;
    int top = 0;
    int height = 0;
};

/// Where a track is painted. `y` and `height` are logical pixels.
struct TrackArea {
    const Canvas& canvas;
    const TimeScale& scale;
    qreal pixelRatio;
    int y;
    int height;
    std::vector<LanePlace> lanes;

    /// The strip of that thickness which starts `top` below the track's top.
    [[nodiscard]] Band band(int top, int thickness) const {
        const int deviceTop = qRound((y + top) * pixelRatio);
        return {canvas, scale, deviceTop, qRound((y + top + thickness) * pixelRatio) - deviceTop};
    }
    [[nodiscard]] Band band(const LanePlace& place) const { return band(place.top, place.height); }
};

/// A point of a track.
struct Probe {
    Timestamp time = 0;
    /// The times by which the pointer may miss something narrow.
    TimeRange near;
    /// In logical pixels from the track's top.
    int y = 0;
    std::optional<LaneRef> lane;
};

/// What lies under a Probe. It comes from the real rows, not from the picture.
struct Pointed {
    std::optional<IntervalRef> interval = {};
    /// A wakeup mark, a sample of a series, or a tick on a CPU with no slices.
    std::optional<EventId> event = {};
    const Gap* gap = nullptr;
    /// On a series, the value that `event` set.
    std::string value = {};
};

/// One row of the timeline. Each kind of track is a subclass in a file of its own, listed in track_kinds.h.
/// The defaults suit a track that is made of lanes of spans.
class Track : public TrackNode {
public:
    enum class Style : std::uint8_t { Heading, OneLine, TwoLines };
    struct Title {
        QString name;
        /// Dimmer, after the name or on the second line.
        QString detail = {};
        /// Whose colour goes before the name.
        ThreadId swatch = noThread;
    };

    Track(Session& session, std::string_view kindName, Style look)
        : TrackNode(kindName), style(look), session_(session), trace_(session.trace()) {}
    static Track& of(TrackNode& node) { return static_cast<Track&>(node); }

    [[nodiscard]] virtual Title title() const = 0;
    [[nodiscard]] TrackName storedName() const override { return {kind(), title().name.toStdString()}; }
    /// The tooltip of its name.
    [[nodiscard]] virtual Description details() const { return {title().name, {}}; }
    /// Text for the plot area of a track that has no bars, or hides some.
    [[nodiscard]] virtual QString note(const TrackList& /*list*/) const { return {}; }
    /// Whether the track filter keeps it, and with it all that lies below it.
    [[nodiscard]] virtual bool matches(const TextMatcher& filter) const {
        return filter.matches(title().name.toStdString());
    }
    [[nodiscard]] virtual bool existsDuring(EventRange /*events*/) const { return true; }

    /// Collapsing hides its children, and all lanes but the first.
    [[nodiscard]] bool canCollapse() const { return !children().empty() || lane(1).has_value(); }
    /// Deep nesting usually means spans that were never closed.
    [[nodiscard]] bool startsCollapsed() const override { return lane(deepestOpenAtFirst).has_value(); }
    /// Unless the user has set another.
    [[nodiscard]] virtual int height(const TrackMetrics& metrics) const = 0;
    /// Of the line that holds its name.
    [[nodiscard]] virtual int titleHeight(const TrackMetrics& metrics) const { return metrics.states; }
    /// The top and the height of the bars of lane(index), if the track is `trackHeight` tall.
    [[nodiscard]] virtual std::pair<int, int> placeOfLane(std::size_t index, const TrackMetrics& metrics,
                                                          int /*trackHeight*/) const {
        return {metrics.spans(index), metrics.span - 1};
    }

    virtual void paint(TrackPainter& painter, const TrackArea& area) const;
    /// Over what paint() drew, where events were lost.
    virtual void paintGaps(TrackPainter& painter, const Band& band) const {
        painter.paintGaps(trace_.scheduleGaps, band, false);
    }
    /// Called for each track in view after a frame, to start on whatever the frame lacked.
    virtual void prepare() {}
    [[nodiscard]] virtual Pointed hitTest(const Probe& probe) const;
    /// The first entries of its context menu.
    virtual void fillMenu(QMenu& menu, const Pointed& pointed) const;

    const Style style;

protected:
    static constexpr std::size_t deepestOpenAtFirst = 24;

    /// For spans or a counter, which a CPU or a process may own.
    template <typename Owned>
    [[nodiscard]] TrackName storedNameOf(const std::string& name, const Owned& owned) const {
        return {kind(), name,
                owned.cpu != noCpu           ? labelOfCpu(owned.cpu)
                : owned.process != noProcess ? nameOfProcess(trace_, trace_.processes[owned.process])
                                             : "",
                owned.pid == unknownTid ? 0 : owned.pid};
    }

    Session& session_;
    const Trace& trace_;
};

/// A row that only groups others, and is listed only if one of them is.
class Heading : public Track {
public:
    Heading(Session& session, std::string_view kindName, const char* name)
        : Track(session, kindName, Style::Heading), name_(name) {}

    [[nodiscard]] Title title() const override { return {name_}; }
    [[nodiscard]] bool matches(const TextMatcher& /*filter*/) const override { return false; }
    void addContents(TrackContents& contents) const override;
    [[nodiscard]] int height(const TrackMetrics& metrics) const override { return metrics.heading; }
    void paint(TrackPainter& painter, const TrackArea& area) const override;
    void paintGaps(TrackPainter& /*painter*/, const Band& /*band*/) const override {}

private:
    const char* name_;
};

} // namespace wakeline
