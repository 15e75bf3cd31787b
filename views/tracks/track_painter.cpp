#include "views/tracks/track_painter.h"

#include "model/trace/stack_reader.h"

#include "model/base/text.h"
#include "views/tracks/frame_colours.h"

namespace wakeline {
namespace {

using LaneKind = LaneRef::Kind;

/// Of 256: how much of its colour a column shows above its load. A lone short slice must be seen, but a row
/// of them must not look like a busy CPU.
unsigned tintShare(std::span<const LaneSampler::Column> columns, int x) {
    const auto at = static_cast<std::size_t>(x);
    const bool isInRow =
        at > 0 && at + 1 < columns.size() && columns[at - 1].longest >= 0 && columns[at + 1].longest >= 0;
    return isInRow ? 44 : 104;
}

/// In logical pixels.
constexpr int narrowestSeparated = 4;
constexpr int narrowestLabelled = 24;
constexpr int lowestLabelled = 11;
constexpr int narrowestWithFigures = 110;

int heightFor(float share, int height) {
    return share <= 0 ? 0 : std::clamp(qRound(share * static_cast<float>(height)), 1, height);
}

} // namespace

TrackPainter::TrackPainter(Session& session)
    : session_(session), trace_(session.trace()), kept_(session), sleepSites_(session), activity_(session) {
    connect(&session.search, &Search::filterChanged, this, [this] { kept_.clear(); });
}

void TrackPainter::prepare(const Theme& theme, const QFont& font, qreal pixelRatio) {
    if (std::exchange(theme_, &theme) != &theme) {
        threadColours_.assign(trace_.threads.size(), 0);
        spanColours_.assign(trace_.strings.names.size(), 0);
    }
    pixelRatio_ = pixelRatio;
    labels_.setFont(font, pixelRatio);
}

QRgb TrackPainter::colourOf(LaneRef lane, Tag tag) {
    if (lane.kind == LaneKind::States) {
        const Activity activity = tag.activity();
        return activity == Activity::Busy      ? theme_->running
               : activity == Activity::Waiting ? theme_->waiting
                                               : theme_->stalled;
    }
    if (lane.kind == LaneKind::Track && lane.track->kind == SpanKind::Pair)
        return theme_->spanColour(lane.track->title);
    if (holdsFrames(lane))
        return colourOfFrame(*theme_, lane.track->kind, trace_.strings.names[tag.value()]);
    QRgb& colour = (lane.kind == LaneKind::Slices ? threadColours_ : spanColours_)[tag.value()];
    if (colour == 0)
        colour = lane.kind == LaneKind::Slices ? theme_->threadColour(trace_, tag.value())
                                               : theme_->spanColour(trace_.strings.names[tag.value()]);
    return colour;
}

/// States differ in height as well as in colour.
int TrackPainter::barTop(LaneRef lane, Tag tag, int height) const {
    if (lane.kind != LaneKind::States || tag.activity() == Activity::Busy)
        return 0;
    return tag.activity() == Activity::Waiting ? pixels(4) : height * 2 / 3;
}

void TrackPainter::paintLane(LaneRef lane, const Band& band) {
    if (band.top + band.height <= band.canvas.top() || band.top >= band.canvas.bottom())
        return;
    paintIntervals(lane, band);
    dim(lane, band);
}

void TrackPainter::dim(LaneRef lane, const Band& band) {
    constexpr unsigned dimming = 212;
    if (session_.search.filter() == nullptr || (lane.track != nullptr && lane.track->kind == SpanKind::Pair))
        return;
    int done = 0;
    if (const std::vector<TimeRange>* found = kept_.find(lane)) {
        const std::vector<TimeRange>& kept = *found;
        const TimeRange visible = band.scale.visible();
        for (auto next = std::ranges::lower_bound(kept, visible.start, {}, &TimeRange::end);
             next != kept.end() && next->start <= visible.end && done < band.canvas.width();
             next =
                 std::ranges::lower_bound(next + 1, kept.end(), band.scale.time(done), {}, &TimeRange::end)) {
            const int left = static_cast<int>(band.scale.x(next->start));
            band.canvas.wash({done, band.top, left - done, band.height}, theme_->background, dimming);
            done = std::max({done, left + 1, qRound(band.scale.x(next->end))});
        }
    }
    band.canvas.wash({done, band.top, band.canvas.width() - done, band.height}, theme_->background, dimming);
}

void TrackPainter::finishFrame() {
    activity_.prepare();
    sleepSites_.prepare([trace = session_.sharedTrace()](const std::vector<EventId>& switches, Job&) {
        StackReader stacks(*trace);
        std::vector<SleepSite> sites(switches.size());
        std::ranges::transform(switches, sites.begin(),
                               [&](EventId event) { return SleepSite::of(stacks.ofSwitch(event)); });
        return sites;
    });
    kept_.prepare([filter = session_.search.filter()](const std::vector<LaneRef>& lanes, Job& job) {
        std::vector<std::vector<TimeRange>> kept(lanes.size());
        parallelFor(job, lanes.size(),
                    [&](std::size_t at, unsigned) { kept[at] = filter->timesKept(lanes[at], job); });
        return kept;
    });
}

void TrackPainter::paintIntervals(LaneRef ref, const Band& band) {
    const Lane& lane = laneOf(trace_, ref);
    if (!lane.empty() && lane.extent().touches(band.scale.visible())) {
        sampler_.sample(lane, trace_.events, band.scale);
        if (ref.kind == LaneKind::Track && ref.track->kind == SpanKind::Instant)
            return paintInstants(band);
        strip_.reset(band.canvas.width(), band.height);
        if (ref.kind == LaneKind::States)
            fillStateColumns(ref.owner, band);
        else
            fillNamedColumns(ref, band.height);
        for (const LaneSampler::Bar& bar : sampler_.bars()) {
            if (bar.tag.activity() == Activity::None)
                continue;
            const QRgb colour = colourOf(ref, bar.tag);
            const int top = barTop(ref, bar.tag, band.height);
            strip_.setBar(bar.left, bar.right, top, colour);
            if (bar.right - bar.left >= pixels(narrowestSeparated))
                strip_.setBar(bar.right - pixels(1), bar.right, top, blend(colour, theme_->background, 130));
        }
        strip_.paint(band.canvas, band.top);
        for (const LaneSampler::Bar& bar : sampler_.bars())
            decorate(ref, bar, band);
    }
}

/// A flag for each, with its name where the next leaves room.
void TrackPainter::paintInstants(const Band& band) {
    const std::span<const LaneSampler::Column> columns = sampler_.columns();
    int next = band.canvas.width();
    for (int x = static_cast<int>(columns.size()) - 1; x >= 0; --x) {
        const LaneSampler::Column& column = columns[static_cast<std::size_t>(x)];
        if (column.longest < 0)
            continue;
        band.canvas.fill({x, band.top, pixels(1), band.height}, theme_->accent);
        band.canvas.triangle(x, band.top, pixels(5), theme_->accent);
        if (const int room = std::exchange(next, x) - x - pixels(12); room >= pixels(narrowestLabelled)) {
            const std::string_view name = trace_.strings.names[column.tag.value()];
            labels_.draw(band.canvas, name,
                         {x + pixels(6), band.top + (band.height - labels_.mask(name).height()) / 2}, room,
                         theme_->text);
        }
    }
}

void TrackPainter::fillNamedColumns(LaneRef lane, int height) {
    int x = 0;
    for (const LaneSampler::Column& column : sampler_.columns()) {
        if (column.longest >= 0) {
            const QRgb colour = colourOf(lane, column.tag);
            strip_.set(x, blend(theme_->background, colour, tintShare(sampler_.columns(), x)), height, 0,
                       height - std::max(pixels(2), heightFor(column.busy, height)), colour);
        }
        ++x;
    }
}

void TrackPainter::fillStateColumns(ThreadId thread, const Band& band) {
    // A sleeping thread is a thin line, which runs under all of its known life.
    const Lane& states = trace_.threads[thread].states;
    TimeRange life = states.extent();
    if (StateTag(states[states.size() - 1].tag).phase() == Phase::Dead)
        life.end = states.times(trace_.events, states.size() - 1).start;
    const int left = qRound(band.scale.x(life.start));
    const QRect line(left, band.top + band.height - pixels(1), qRound(band.scale.x(life.end)) - left,
                     pixels(1));
    band.canvas.fill(line, blend(theme_->background, theme_->dimText, 80));
    for (const LaneSampler::Bar& bar : sampler_.bars()) {
        if (StateTag(bar.tag).phase() == Phase::Unknown)
            band.canvas.fill({bar.left, line.top(), bar.right - bar.left, line.height()}, theme_->background);
    }

    int x = 0;
    for (const LaneSampler::Column& column : sampler_.columns()) {
        if (column.longest >= 0) {
            const QRgb colour = colourOf(LaneRef::states(thread), column.tag);
            const int runningTop = band.height - heightFor(column.busy, band.height);
            strip_.set(x, blend(theme_->background, colour, tintShare(sampler_.columns(), x)),
                       runningTop - heightFor(column.waiting, band.height), theme_->waiting, runningTop,
                       theme_->running);
        }
        ++x;
    }
}

std::string_view TrackPainter::labelOf(LaneRef lane, const LaneSampler::Bar& bar, bool isBrief) {
    if (lane.kind == LaneKind::Track && lane.track->kind == SpanKind::Pair)
        return label_ = trace_.clock().roundedDuration(bar.times.length());
    if (lane.holdsSpans())
        return trace_.strings.names[bar.tag.value()];
    const EventId start = laneOf(trace_, lane)[bar.index].event;
    const bool hasRoom = !isBrief && bar.right - bar.left >= pixels(narrowestWithFigures);
    label_.clear();
    if (lane.kind == LaneKind::Slices) {
        label_ += trace_.threadName(bar.tag.value(), start);
        if (hasRoom || label_.empty())
            appendNumber(label_ += ' ', trace_.threads[bar.tag.value()].tid);
    } else if (bar.tag.activity() == Activity::Busy) {
        appendNumber(label_ += hasRoom ? "running on CPU " : "CPU ", trace_.origin(start).cpu);
    } else if (bar.tag.activity() == Activity::Waiting) {
        label_ += StateTag(bar.tag).phase() == Phase::Woken ? "waiting" : "preempted";
        if (!isComplete(trace_, {lane, bar.index}, bar.times))
            label_ += '?';
        else if (hasRoom)
            label_.append(" ").append(trace_.clock().roundedDuration(bar.times.length()));
    } else if (const BlockedReason* reason = blockedReasonOf(trace_, lane.owner, bar.index)) {
        const std::string_view function = trace_.strings.names[reason->function];
        label_.append(function.starts_with("0x") ? "no symbol" : function)
            .append(reason->isForIo ? " (I/O)" : "");
    } else if (trace_.stacks.roles().hasEventStacks()) {
        if (const SleepSite* site = sleepSites_.find(start); site != nullptr && site->function != nullptr)
            label_ += site->function->name;
    }
    return label_;
}

bool TrackPainter::hasRoomForName(const Canvas& canvas, QRect bar) const {
    return bar.height() >= pixels(lowestLabelled) &&
           std::min(canvas.width(), bar.right() + 1) - std::max(0, bar.left()) >= pixels(narrowestLabelled);
}

void TrackPainter::paintName(const Canvas& canvas, QRect bar, std::string_view name, QRgb colour) {
    const int left = std::max(0, bar.left());
    const int room = std::min(canvas.width(), bar.right() + 1) - left;
    const QSize size = labels_.mask(name).size();
    const int inset = std::max(pixels(3), (room - size.width()) / 2);
    labels_.draw(canvas, name, {left + inset, bar.top() + (bar.height() - size.height()) / 2},
                 room - inset - pixels(2), colour);
}

void TrackPainter::paintActivity(const TrackNode& group, const Band& band, QRgb colour) {
    strip_.reset(band.canvas.width(), band.height);
    int x = 0;
    for (const float share : activity_.columns(group, band.scale)) {
        if (share > 0)
            strip_.set(x, 0, band.height, 0, band.height - std::max(pixels(2), heightFor(share, band.height)),
                       colour);
        ++x;
    }
    strip_.paint(band.canvas, band.top);
}

void TrackPainter::decorate(LaneRef lane, const LaneSampler::Bar& bar, const Band& band) {
    if (bar.tag.activity() == Activity::None)
        return;
    const int top = barTop(lane, bar.tag, band.height);
    const QRect rect(bar.left, band.top + top, bar.right - bar.left, band.height - top);
    if (!isComplete(trace_, {lane, bar.index}, bar.times))
        band.canvas.hatch(rect, pixels(8), qRgb(255, 255, 255), 110);

    if (hasRoomForName(band.canvas, {rect.left(), band.top, rect.width(), band.height})) {
        const int room = std::min(band.canvas.width(), bar.right) - std::max(0, bar.left) - pixels(5);
        std::string_view label = labelOf(lane, bar, false);
        if (!lane.holdsSpans() && labels_.mask(label).width() > room)
            label = labelOf(lane, bar, true);
        // A sleep's bar is too low to hold text. The colour of any other state says more than half a word.
        if (bar.tag.activity() == Activity::Stalled)
            paintName(band.canvas, {rect.left(), band.top, rect.width(), top}, label, theme_->stalled);
        else if (lane.kind != LaneKind::States || labels_.mask(label).width() <= room)
            paintName(band.canvas, rect, label, textColourOn(colourOf(lane, bar.tag)));
    }
    const HitSet* hits = session_.search.hits();
    if (hits != nullptr && session_.search.filter() == nullptr && bar.tag.activity() == Activity::Busy &&
        hits->contains(laneOf(trace_, lane)[bar.index].event))
        band.canvas.outline(rect, pixels(2), theme_->hit);
}

/// Whatever lies under a gap is a guess, so it fades.
void TrackPainter::paintLoss(QRect rect, const Canvas& canvas) {
    const QRgb pale = blend(theme_->background, theme_->danger, 48);
    canvas.wash(rect, pale, 228);
    canvas.hatch(rect, pixels(8), theme_->danger, 110);
    const QImage& mask = labels_.mask("not recorded");
    rect.setRight(std::min(rect.right(), canvas.width() - 1));
    if (rect.width() < mask.width() + pixels(16))
        return;
    QRect plate(QPoint(), mask.size() + QSize(pixels(8), 0));
    plate.moveCenter(rect.center());
    canvas.fill(plate, pale);
    canvas.stamp(mask, plate.topLeft() + QPoint(pixels(4), 0), mask.width(), theme_->text);
}

void TrackPainter::paintGaps(const GapSet& gaps, const Band& band, bool strongly) {
    TimeRange rest = band.scale.visible();
    for (int painted = 0; painted < band.canvas.width();) {
        const std::span<const TimeRange> ahead = gaps.within(rest);
        if (ahead.empty())
            break;
        const int left = std::max(painted, static_cast<int>(band.scale.x(ahead.front().start)));
        painted = std::max(left + pixels(1), qRound(band.scale.x(ahead.front().end)));
        const QRect rect(left, band.top, painted - left, band.height);
        if (strongly)
            paintLoss(rect, band.canvas);
        else
            band.canvas.wash(rect, theme_->danger, 14);
        // Skip the gaps that end within what was just painted: there may be millions.
        rest.start = std::max(ahead.front().end + 1, band.scale.time(painted));
        if (rest.start > rest.end)
            break;
    }
}

} // namespace wakeline
