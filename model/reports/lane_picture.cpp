#include "model/reports/lane_picture.h"

#include "model/reports/markup.h"
#include "model/trace/labels.h"

#include <fmt/core.h>

#include <cmath>

namespace wakeline {
namespace {

constexpr std::string_view runningColour = "#3d9a50";
constexpr std::string_view waitingColour = "#f0a32f";
constexpr std::string_view stalledColour = "#c8463d";
constexpr std::string_view gapColour = "#55555566";

class LanePicture {
public:
    LanePicture(const Trace& trace, TimeRange marked) : trace_(trace), marked_(marked) {
        const Duration margin = std::max<Duration>(marked.length() / 4, 1000);
        view_ = {std::max(marked.start, margin - timeLimit) - margin,
                 std::min(marked.end, timeLimit - margin) + margin};
    }

    void addLane(LaneRef ref) {
        const Lane& lane = laneOf(trace_, ref);
        svg_ += fmt::format(
            R"(<text x="0" y="{}">{}</text><rect x="{}" y="{}" width="{}" height="{}" fill="#8881"/>)",
            top_ + baseline, fittedMarkup(titleOfLane(ref), nameWidth, letterWidth), nameWidth, top_,
            width - nameWidth, barHeight);
        drawnUntil_ = 0;
        lane.walk(
            trace_.events, view_,
            [&](const Summary& summary, TimeRange times) {
                const bool isThin = xOf(times.end) - xOf(times.start) < 1 && view_.contains(times);
                if (isThin && summary.longest >= 0)
                    addBar(ref, summary.longestTag, times, {});
                return isThin;
            },
            [&](std::size_t index, TimeRange times) { addBar(ref, lane[index].tag, times, index); });
        const GapSet& gaps =
            ref.kind == LaneRef::Kind::Slices ? trace_.cpus[ref.owner].gaps : trace_.scheduleGaps;
        drawnUntil_ = 0;
        for (const TimeRange gap : gaps.within(view_))
            addBox(gap, gapColour, "Events are missing", {});
        top_ += barHeight + 4;
    }

    [[nodiscard]] std::string finish() const {
        const Clock& clock = trace_.clock();
        const double left = xOf(marked_.start);
        const double right = xOf(marked_.end);
        return fmt::format(
            R"(<svg viewBox="0 0 {0} {1}" role="img" aria-label="Timeline">{2})"
            R"(<rect x="{3:.1f}" y="{4}" width="{5:.1f}" height="{6}" fill="none" stroke="currentColor"/>)"
            R"(<text x="{7:.1f}" y="12" text-anchor="middle">{8}, from {9}</text></svg>)",
            width, top_ + 2, svg_, left, rulerHeight - 3, std::max(1.0, right - left), top_ - rulerHeight + 2,
            (left + right) / 2, clock.roundedDuration(marked_.length()), clock.timeWithUnit(marked_.start));
    }

private:
    static constexpr int width = 960;
    static constexpr int nameWidth = 190;
    static constexpr int rulerHeight = 22;
    static constexpr int barHeight = 20;
    static constexpr int baseline = 14;
    static constexpr double letterWidth = 7;

    [[nodiscard]] double xOf(Timestamp time) const {
        return nameWidth + static_cast<double>(std::clamp(time, view_.start, view_.end) - view_.start) /
                               static_cast<double>(view_.length()) * (width - nameWidth);
    }

    [[nodiscard]] std::string titleOfLane(LaneRef ref) const {
        switch (ref.kind) {
        case LaneRef::Kind::Slices: return labelOfCpu(ref.owner);
        case LaneRef::Kind::States: return labelOfThread(trace_, ref.owner);
        case LaneRef::Kind::Spans: return ref.depth == 0 ? "Spans of " + nameOfThread(trace_, ref.owner) : "";
        case LaneRef::Kind::Track: break;
        }
        return ref.depth == 0 ? ref.track->title : "";
    }

    /// `index` is absent for several intervals, of which `tag` is the longest's.
    void addBar(LaneRef ref, Tag tag, TimeRange times, std::optional<std::size_t> index) {
        const Activity activity = tag.activity();
        if (activity == Activity::None)
            return;
        std::string label;
        std::string colour;
        if (ref.kind == LaneRef::Kind::States) {
            label = nameOfPhase(StateTag(tag).phase());
            colour = activity == Activity::Busy      ? runningColour
                     : activity == Activity::Waiting ? waitingColour
                                                     : stalledColour;
        } else {
            label = ref.holdsSpans() ? std::string(trace_.strings.names[tag.value()])
                                     : labelOfThread(trace_, tag.value(),
                                                     index ? laneOf(trace_, ref)[*index].event : noEvent);
            colour = fmt::format("hsl({},45%,68%)", std::hash<std::string>()(label) % 360);
        }
        addBox(times, colour, index ? label + ", " + trace_.clock().roundedDuration(times.length()) : "",
               label);
    }

    void addBox(TimeRange times, std::string_view colour, std::string_view tip, std::string_view label) {
        const double left = xOf(times.start);
        const double length = xOf(times.end) - left;
        if (left + length <= drawnUntil_ || times.end <= view_.start || times.start >= view_.end)
            return;
        drawnUntil_ = left + std::max(1.0, length);
        svg_ += fmt::format(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" fill="{}">{}</rect>)", left,
                            top_, drawnUntil_ - left, barHeight, colour,
                            length < 3 || tip.empty() ? "" : "<title>" + markupText(tip) + "</title>");
        if (const std::string text = fittedMarkup(label, length - 4, letterWidth); !text.empty())
            svg_ += fmt::format(R"(<text class="bar" x="{:.1f}" y="{}">{}</text>)", left + 3, top_ + baseline,
                                text);
    }

    const Trace& trace_;
    TimeRange marked_;
    TimeRange view_;
    std::string svg_;
    int top_ = rulerHeight;
    double drawnUntil_ = 0;
};

} // namespace

std::string pictureOfLanes(const Trace& trace, std::span<const LaneRef> lanes, TimeRange marked) {
    LanePicture picture(trace, marked);
    for (const LaneRef lane : lanes)
        picture.addLane(lane);
    return picture.finish();
}

std::string legendOfLanes() {
    std::string html;
    for (const auto& [colour, meaning] : {std::pair(runningColour, "running"),
                                          {waitingColour, "waiting for a CPU"},
                                          {stalledColour, "in an uninterruptible sleep"},
                                          {gapColour, "events are missing"}})
        html += fmt::format(R"(<span class="key" style="background:{}"></span>{} )", colour, meaning);
    return html;
}

} // namespace wakeline
