#include "parsers/text/line_decoder.h"

#include <fmt/core.h>

namespace wakeline::text {
namespace {

constexpr ProblemWording unreadFields{
    "unread_fields",
    "Events lack fields that the timeline needs. They are listed, but it does not use them."};

} // namespace

LineDecoder::LineDecoder(const TextIndex& index, Dictionaries& dictionaries)
    : index_(index), walker_(*index.file, index.dialect), facts_(index, dictionaries),
      isPerTask_(index.scheduleEvent() == "PERF_RECORD_SWITCH") {}

[[gnu::always_inline]] inline OriginId LineDecoder::originOf(const EventLine& line, std::uint64_t base) {
    const NameId instance = line.instance.empty() ? noName : instances_.intern(line.instance);
    const std::uint32_t place =
        originPlaces_[base / TextIndex::segmentSize << 48 | std::uint64_t{instance} << 32 | line.cpu];
    if (place == origins_.size()) [[unlikely]] {
        const auto found = index_.originOfKey.find({std::string(line.instance), line.cpu, base});
        if (found == index_.originOfKey.end())
            throwFileChanged();
        origins_.push_back(found->second);
    }
    return origins_[place];
}

inline void LineDecoder::addEvent(const TextIndex::Chunk& chunk, DecodedChunk& out) {
    const EventLine& line = walker_.event();
    if (!leafExits_.isEmpty()) [[unlikely]] {
        leafExits_.releaseUntil(line.time, released_);
        leafExits_.releaseRunner(LeafExits::runnerOf(line), released_);
        addLeafExits(line.time, out);
    }
    const std::uint64_t base = TextIndex::baseOf(chunk.start);
    const LineFacts::Plan& plan = facts_.planOf(line);
    DecodedEvent& event = out.events.emplace_back();
    event.time = line.time;
    event.locator = static_cast<std::uint32_t>(walker_.offset() - base);
    event.tid = line.tid;
    event.type = plan.type;
    event.origin = originOf(line, base);
    event.fact.context = line.context;
    if (line.time == timeLimit) [[unlikely]]
        out.diagnostics.add(Problem::TimeOutOfRange);
    if (!(isRoutine_ ? facts_.read(plan, line, event.fact, out.diagnostics)
                     : readWithCare(chunk, plan, event, out.diagnostics))) {
        out.diagnostics.add(unreadFields, 1,
                            fmt::format("The first is on line {}{}.", chunk.linesBefore + walker_.lineCount(),
                                        index_.whereLinesAre));
    }
    if (plan.role == LineFacts::Role::GraphEntry) {
        if (const auto exit = LeafExits::of(line, walker_.offset(), event.origin))
            leafExits_.add(*exit);
    }
    isInMarker_ = plan.role == LineFacts::Role::Marker && walker_.mayContinue();
    if (isInMarker_)
        marker_ = Message::of(line.text).text;
}

bool LineDecoder::readWithCare(const TextIndex::Chunk& chunk, const LineFacts::Plan& plan,
                               DecodedEvent& event, Diagnostics& diagnostics) {
    if (const auto loss = chunk.losses.find(walker_.offset()); loss != chunk.losses.end())
        event.lostBefore = loss->second;
    bool isRead = true;
    if (const auto exit = chunk.namelessExits.find(walker_.offset()); exit != chunk.namelessExits.end()) {
        EventLine named = walker_.event();
        named.tid = event.tid = exit->second;
        facts_.read(plan, named, event.fact, diagnostics);
        if (event.fact.otherPhase == Phase::Sleeping) // only a thread that has exited lacks its tid
            event.fact.otherPhase = Phase::Dead;
    } else {
        isRead = facts_.read(plan, walker_.event(), event.fact, diagnostics);
    }
    if (index_.hostTids.differ())
        moveToHost(plan, event);
    if (isPerTask_)
        sampledStates_.apply(event.fact, plan.role == LineFacts::Role::Switch);
    return isRead;
}

void LineDecoder::moveToHost(const LineFacts::Plan& plan, DecodedEvent& event) {
    using Role = LineFacts::Role;
    const std::uint32_t cpu = walker_.event().cpu;
    if (plan.role == Role::SwitchRecord || plan.role == Role::TaskRecord || plan.role == Role::FinalExit)
        index_.hostTids.translate(event.fact);
    if (event.lostBefore != 0 || event.fact.kind == FactKind::Unreadable)
        running_.erase(cpu);
    event.tid = event.fact.kind == FactKind::Switch ? event.fact.other : index_.hostTids.of(event.tid);
    if (const auto running = running_.find(cpu); event.tid == unknownTid && running != running_.end())
        event.tid = running->second;
    if (event.fact.kind == FactKind::Switch && cpu != noCpu && !isPerTask_)
        running_[cpu] = event.fact.subject;
}

void LineDecoder::addLeafExits(Timestamp latest, DecodedChunk& out) {
    for (const LeafExits::Exit& exit : released_) {
        const LineFacts::Plan& plan = facts_.planOf("funcgraph_exit");
        DecodedEvent& event = out.events.emplace_back();
        event.time = std::min(exit.time, latest);
        event.locator = static_cast<std::uint32_t>(exit.offset - index_.bases[exit.origin]);
        event.tid = exit.tid;
        event.type = plan.type;
        event.origin = static_cast<OriginId>(exit.origin);
        event.fact.kind = plan.rule.kind;
        event.fact.spanKind = plan.rule.spanKind;
    }
    released_.clear();
}

void LineDecoder::finishMarker(DecodedChunk& out) {
    if (std::exchange(hasMoreText_, false))
        facts_.readMessage(marker_, out.events.back().fact, out.diagnostics);
}

void LineDecoder::decode(std::size_t stream, std::size_t chunk, DecodedChunk& out) {
    if (stream != 0) {
        out.lostAfter = index_.finalLosses[stream - 1];
        return;
    }
    const TextIndex::Chunk& piece = index_.chunks[chunk];
    out.events.reserve(piece.eventCount);
    leafExits_ = {}; // those left over belong to later chunks, which know of them
    for (const LeafExits::Exit& exit : piece.leafExits)
        leafExits_.add(exit);

    std::uint64_t eventCount = 0;
    isInMarker_ = false;
    isRoutine_ =
        piece.losses.empty() && piece.namelessExits.empty() && !isPerTask_ && !index_.hostTids.differ();
    sampledStates_ = {};
    running_.clear();
    walker_.seek(piece.start);
    while (walker_.next() && walker_.offset() < piece.end) {
        if (walker_.kind() == LineWalker::Kind::Event) [[likely]] {
            finishMarker(out);
            addEvent(piece, out);
            ++eventCount;
        } else if (walker_.kind() == LineWalker::Kind::MoreText && isInMarker_) {
            marker_.append("\n").append(walker_.line());
            hasMoreText_ = true;
        }
    }
    finishMarker(out);
    if (eventCount != piece.eventCount)
        throwFileChanged();
    if (chunk + 1 == index_.chunks.size()) {
        leafExits_.releaseUntil(timeLimit, released_);
        addLeafExits(timeLimit, out);
    }
}

} // namespace wakeline::text
