#include "parsers/perf/event_decoder.h"

namespace wakeline::perf {

EventDecoder::EventDecoder(const Recording& recording, Dictionaries& dictionaries)
    : recording_(recording), parser_(recording.header.attributes, recording.header.order),
      tracepoints_(recording.catalog, dictionaries), switches_(dictionaries), names_(dictionaries.names) {}

void EventDecoder::decode(std::size_t stream, std::size_t chunk, DecodedChunk& out) {
    const CpuRecords& records = recording_.contents.cpus[stream];
    const PlannedChunk& planned = records.chunks[chunk];
    sampledStates_ = {};
    for (const std::uint32_t piece : planned.pieces)
        decodePiece(records.pieces[piece], records.cpu, planned.times, out);
    if (!std::ranges::is_sorted(out.events, {}, &DecodedEvent::time))
        std::ranges::stable_sort(out.events, {}, &DecodedEvent::time);
    out.lostAfter = chunk + 1 == records.chunks.size() ? records.lostAtEnd : 0;
}

void EventDecoder::decodePiece(const Piece& piece, std::uint32_t cpu, TimeRange times, DecodedChunk& out) {
    if (bytes_.size() < piece.size)
        bytes_.resize(piece.size);
    if (recording_.contents.segments[piece.origin].file->readInto(piece.offset,
                                                                  {bytes_.data(), piece.size}) != piece.size)
        throwFileChanged();

    const bool isPerTask = recording_.scheduleRecord == RecordType::Switch;
    Tid running = piece.running;
    Record record;
    RecordHeader header;
    for (std::size_t at = 0; at + RecordHeader::ownSize <= piece.size; at += header.size) {
        header = RecordHeader::load(bytes_.data() + at, recording_.header.order);
        if (header.size < RecordHeader::ownSize || header.size > piece.size - at)
            throwFileChanged();
        if (!RecordParser::reads(header.type) ||
            !parser_.parse(header, {bytes_.data() + at, header.size}, record) || record.cpu != cpu ||
            !record.isEvent())
            continue;
        const Tid wasRunning = running;
        if (header.isSwitch())
            running = header.isSwitchOut() ? unknownTid : record.tid;
        if (!times.contains(record.time()))
            continue;

        DecodedEvent& event = out.events.emplace_back();
        const Recording::Kind kind = recording_.kindOf(record);
        event.time = record.time();
        event.locator = static_cast<std::uint32_t>(piece.offset + at);
        event.origin = piece.origin;
        event.lostBefore = at == 0 ? piece.lostBefore : 0;
        event.type = kind.type;
        event.tid = record.tid == releasedTid ? unknownTid : record.tid;
        if (kind.isTracepoint)
            tracepoints_.read(record.body, event, out.diagnostics);
        else
            readOwnEvent(record, wasRunning, event, out.diagnostics);
        if (isPerTask) [[unlikely]]
            sampledStates_.apply(event.fact, event.fact.kind == FactKind::Switch);
    }
}

void EventDecoder::readOwnEvent(const Record& record, Tid running, DecodedEvent& event,
                                Diagnostics& diagnostics) {
    if (record.header.isSwitch()) {
        readSwitch(record, running, event);
    } else if (record.isTaskRecord()) {
        readTask(record, event);
    } else if (const Attribute& attribute = recording_.header.attributes.all[record.attribute];
               attribute.isTracepoint() && attribute.has(HasRaw)) {
        diagnostics.add(Problem::UnknownEventType);
        event.fact.kind = recording_.ownTypes.at(event.type).factKind;
    }
    if (const HostTids& hostTids = recording_.contents.hostTids; hostTids.differ()) {
        event.tid = hostTids.of(event.tid);
        if (event.fact.kind != FactKind::Unreadable)
            hostTids.translate(event.fact);
    }
}

void EventDecoder::readSwitch(const Record& record, Tid running, DecodedEvent& event) const {
    // A thread's last switch can come after it has given up its ids. It is then the one that came in before.
    const bool isLast = record.tid == releasedTid && record.header.isSwitchOut();
    const Tid tid = isLast && running != unknownTid ? running : record.tid;
    if (tid != releasedTid)
        event.tid = tid;
    if (record.header.type != recording_.scheduleRecord || tid == unknownTid)
        return;
    event.fact = switches_.of(record.header, tid);
    if (isLast && !record.header.isPreemption())
        event.fact.otherPhase = Phase::Dead;
}

void EventDecoder::readTask(const Record& record, DecodedEvent& event) {
    const TaskRecord task = TaskRecord::of(record, recording_.header.order);
    Fact& fact = event.fact;
    if (task.tid <= 0)
        return;
    if (record.header.type == RecordType::Exit) {
        event.tid = task.tid;
        // The kernel stops recording a task at its exit, so no switch record will take it off the CPU.
        if (recording_.scheduleRecord == RecordType::Switch && record.cpu != noCpu)
            fact = {.kind = FactKind::SwitchOut, .otherPhase = Phase::Dead, .other = task.tid};
        else
            fact = {.kind = FactKind::Exit, .subject = task.tid};
        return;
    }
    const TaskHistory::Change* change = recording_.contents.tasks.find(record, task.tid);
    if (change == nullptr)
        return;
    if (record.header.type == RecordType::Comm) {
        fact = {.kind = FactKind::Rename, .subject = task.tid, .subjectName = names_.intern(task.name)};
        if (!recording_.hasRenameSamples) // else the new name holds already
            fact.otherName = names_.intern(change->earlierName);
    } else if (!change->isRepeat && !recording_.hasNewTaskSamples) {
        // The model pairs this with a sched_process_fork of the same birth, as it does a task_newtask.
        if (task.parentTid > 0)
            event.tid = task.parentTid;
        fact = {.kind = task.pid == task.tid ? FactKind::NewProcess : FactKind::NewThread,
                .subject = task.tid,
                .subjectName = names_.intern(change->earlierName)};
        fact.setBookkeeping();
    }
}

} // namespace wakeline::perf
