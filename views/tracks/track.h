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

    /// Of a lane whose spans in view are all too short to be seen as bars.
    static constexpr int thinSpan = 4;

    int line;
    int heading;
    int cpu;
    int states;
    int span;
    int series;

    explicit TrackMetrics(int lineHeight)
        : line(lineHeight), heading(line + 8), cpu(line + 12), states(line + 8), span(line + 3),
          series(2 * line + 6) {}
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
    const TrackMetrics& metrics;
    /// Whether its children are out of sight, as they are under a pin.
    bool isFolded;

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
    /// Of the track.
    int height = 0;
    const TrackMetrics& metrics;
};

/// What lies under a Probe. It comes from the real rows, not from the picture.
struct Pointed {
    std::optional<IntervalRef> interval = {};
    /// A wakeup mark, a sample of a series, or a tick on a CPU with no slices.
    std::optional<EventId> event = {};
    const Gap* gap = nullptr;
    /// For what is no row of the trace.
    std::optional<Description> description = {};
    /// What a click selects if there is neither an interval nor an event.
    std::optional<TimeRange> times = {};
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
        /// The names of overlaid lines, which take the place of `name`.
        QStringList legend = {};
    };

    Track(Session& session, std::string_view kindName, Style look)
        : TrackNode(kindName, session.machine, session.storedName()), style(look), session_(session),
          trace_(session.trace()) {}
    static Track& of(TrackNode& node) { return static_cast<Track&>(node); }
    static const Track& of(const TrackNode& node) { return static_cast<const Track&>(node); }

    [[nodiscard]] Session& session() const { return session_; }
    [[nodiscard]] virtual Title title() const = 0;
    [[nodiscard]] TrackName ownName() const override { return {kind(), title().name.toStdString()}; }
    /// The process, thread or CPU that it belongs to, unless its title tells.
    [[nodiscard]] virtual QString owner() const;
    /// Its machine, if there are several, and its owner.
    [[nodiscard]] QString whereabouts() const;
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
    [[nodiscard]] bool canCollapse() const { return !children().empty() || lane(1) || depthCount() > 1; }
    [[nodiscard]] virtual bool canPin() const { return true; }
    [[nodiscard]] virtual bool canShareScale() const { return false; }
    [[nodiscard]] virtual bool sharesScale() const { return false; }
    /// Finds out how deep its spans go in that range, which height() then follows. Returns whether that
    /// changed.
    bool fitTo(TimeRange range);
    [[nodiscard]] bool isFitTo(TimeRange range) const;
    /// Deep nesting usually means spans that were never closed.
    [[nodiscard]] bool startsCollapsed() const override { return lane(deepestOpenAtFirst).has_value(); }
    /// Unless the user has set another.
    [[nodiscard]] virtual int height(const TrackMetrics& metrics) const = 0;
    /// Of the line that holds its name.
    [[nodiscard]] virtual int titleHeight(const TrackMetrics& metrics) const { return metrics.states; }
    /// The top and the height of the bars of lane(index), if the track is `trackHeight` tall. The height is 0
    /// for a lane that is not shown.
    [[nodiscard]] virtual std::pair<int, int> placeOfLane(std::size_t index, const TrackMetrics& metrics,
                                                          int trackHeight) const;

    virtual void paint(TrackPainter& painter, const TrackArea& area) const;
    /// Over what paint() drew, where events were lost.
    virtual void paintGaps(TrackPainter& painter, const Band& band) const {
        painter.paintGaps(trace_.scheduleGaps, band, false);
    }
    /// Called for each track in view after a frame, to start on whatever the frame lacked.
    virtual void prepare() {}
    [[nodiscard]] virtual Pointed hitTest(const Probe& probe) const;
    /// Its own entries of the context menu.
    virtual void fillMenu(QMenu& menu, const Pointed& pointed) const;

    const Style style;

protected:
    static constexpr std::size_t deepestOpenAtFirst = 24;

    enum class InView : std::uint8_t { Nothing, OnlyShortSpans, Bars };

    /// How many lanes of spans it has, and what one of them has in that range.
    [[nodiscard]] virtual std::size_t depthCount() const { return 0; }
    [[nodiscard]] virtual InView spansAt(std::size_t depth, TimeRange range) const;
    /// Of the lanes that fitTo() found, and the margin below them.
    [[nodiscard]] int heightOfSpans(const TrackMetrics& metrics) const;
    /// As placeOfLane(), from the top of the `room` that the spans have.
    [[nodiscard]] std::pair<int, int> placeOfSpans(std::size_t depth, const TrackMetrics& metrics,
                                                   int room) const;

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

private:
    /// The lanes down to the last that has a span in view, and how many of them are of full height.
    struct Depth {
        int full = 0;
        int all = 0;

        bool operator==(const Depth&) const = default;
    };

    /// A track that is made of spans keeps its first lane, whatever is in view.
    [[nodiscard]] Depth shownDepth() const;

    Depth depth_;
    TimeRange fittedRange_;
};

/// A row that only groups others, and is listed only if one of them is.
class Heading : public Track {
public:
    Heading(Session& session, std::string_view kindName, const char* name)
        : Track(session, kindName, Style::Heading), name_(name) {}

    [[nodiscard]] Title title() const override { return {name_}; }
    [[nodiscard]] bool matches(const TextMatcher& /*filter*/) const override { return false; }
    [[nodiscard]] bool canPin() const override { return false; }
    void addContents(TrackContents& contents) const override;
    [[nodiscard]] int height(const TrackMetrics& metrics) const override { return metrics.heading; }
    void paint(TrackPainter& painter, const TrackArea& area) const override;
    void paintGaps(TrackPainter& /*painter*/, const Band& /*band*/) const override {}

private:
    const char* name_;
};

/// The heading of CPUs or threads, which shows their activity while they are out of sight.
class ActiveHeading : public Heading {
public:
    using Heading::Heading;

    [[nodiscard]] bool canPin() const override { return true; }
    void paint(TrackPainter& painter, const TrackArea& area) const override;
};

} // namespace wakeline
