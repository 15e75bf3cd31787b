#include "parsers/text/chunk_scan.h"

#include "parsers/ftrace/fact_rules.h"
#include "parsers/text/fields.h"
#include "parsers/text/key_index.h"
#include "parsers/text/name_cache.h"

#include <unordered_set>

namespace wakeline::text {
namespace {

/// Much the same for payloads with the same keys, and much quicker than splitting them.
std::uint64_t signatureOfKeys(std::string_view payload) {
    constexpr std::size_t mostLetters = 12;
    std::uint64_t signature = 0;
    for (std::size_t at = payload.find('='); at != std::string_view::npos; at = payload.find('=', at + 1)) {
        for (std::size_t back = 1; back <= std::min(at, mostLetters) && payload[at - back] != ' '; ++back)
            signature = signature * 131 + static_cast<unsigned char>(payload[at - back]);
        signature *= 131;
    }
    return signature;
}

bool isSameComm(std::string_view first, std::string_view second) {
    constexpr std::size_t usualSize = 16; // a constant size is compared inline
    return first.size() == usualSize && second.size() == usualSize
               ? std::memcmp(first.data(), second.data(), usualSize) == 0
               : first == second;
}

/// For a name that they do not know, the kernel prints `<...>` and Perfetto's converter `<unknown>`.
bool isRealComm(std::string_view comm) {
    return !comm.empty() && !comm.ends_with("<...>") && !comm.ends_with("<unknown>");
}

class ChunkScanner {
public:
    ChunkScanner(const LineWalker& walker, const Dialect& dialect, ChunkScan& scan)
        : walker_(walker), event_(walker.event()), dialect_(dialect), scan_(scan) {}

    void take(std::uint64_t lineNumber) {
        using Kind = LineWalker::Kind;
        switch (walker_.kind()) {
        case Kind::Event: return takeEvent();
        case Kind::Loss:
            scan_.marksBufferStarts = scan_.marksBufferStarts || walker_.line().starts_with('#');
            return lose(walker_.lost());
        case Kind::ThreadName: return takeName();
        case Kind::MoreText: return scan_.continuedLines.add(lineNumber);
        case Kind::OffCpuTotal: ++scan_.offCpuTotals; return;
        case Kind::Frame:
            if (lastKind_ < scan_.kinds.size())
                scan_.kinds[lastKind_].hasFrames = true;
            return;
        case Kind::Foreign:
            return event_.instance.empty() ? void() : addMachine(scan_.otherMachines, event_.instance);
        case Kind::Comment: return;
        case Kind::Damaged:
        case Kind::Unread: break;
        }
        if (walker_.offset() < dialect_.start)
            return scan_.leadingLines.add(lineNumber);
        scan_.unreadLines.add(lineNumber);
        if (walker_.kind() == Kind::Damaged && event_.cpu == noCpu)
            ++scan_.blindLosses;
        else if (walker_.kind() == Kind::Damaged)
            lose(unknownLoss);
    }

    void finish() { leafExits_.releaseUntil(timeLimit, scan_.leafExits); }

private:
    enum class Role : std::uint8_t { Other, Fixed, Switch, DoubtfulSwitch, SwitchRecord, GraphEntry };

    struct KindState {
        FieldSplitter splitter;
        Role role = Role::Other;
        /// Several, so that a damaged line does not stand for the rest.
        int samplesLeft = 4;
        std::unordered_set<std::uint64_t> signatures = {};
    };

    [[gnu::always_inline]] std::uint32_t sourceIndex() {
        const NameId instance = event_.instance.empty() ? noName : instances_.intern(event_.instance);
        const std::uint32_t index = sources_[std::uint64_t{instance} << 32 | event_.cpu];
        if (index == scan_.sources.size()) [[unlikely]] {
            scan_.sources.emplace_back().instance = event_.instance;
            scan_.sources.back().cpu = event_.cpu;
        }
        return index;
    }

    void lose(LossCount count) {
        LossCount& pending = scan_.sources[sourceIndex()].pendingLoss;
        pending = addLosses(pending, count);
    }

    [[gnu::always_inline]] ChunkScan::Thread& noteThread(const EventLine& event) {
        const LeafExits::Runner runner = LeafExits::runnerOf(event);
        const std::uint32_t index = threads_[runner];
        if (index == scan_.threads.size()) [[unlikely]]
            scan_.threads.push_back({runner, event.tid, unknownTid, {}, false});
        ChunkScan::Thread& thread = scan_.threads[index];
        if (!isSameComm(thread.comm, event.comm) && isRealComm(event.comm))
            thread.comm = event.comm;
        if (event.pid > 0)
            thread.pid = event.pid;
        return thread;
    }

    void takeName() {
        EventLine named = event_;
        if (event_.name == "PERF_RECORD_COMM") {
            FieldSplitter(event_.name).split(event_.text, fields_);
            if (fields_.size() < 3)
                return;
            named.comm = fields_[0].text;
            named.pid = parseNumber<Tid>(fields_[1].text).value_or(unknownTid);
            named.tid = parseNumber<Tid>(fields_[2].text).value_or(unknownTid);
        }
        noteThread(named);
    }

    void takeEvent() {
        ++scan_.eventCount;
        scan_.eventsInTicks += event_.isInTicks ? 1U : 0U;
        scan_.latestTime = std::max(scan_.latestTime, event_.time);
        ChunkScan::Thread& thread = noteThread(event_);
        thread.hasEvents = true;
        if (dialect_.family == Dialect::Family::Perf && !thread.hostTid && event_.tid > 0 &&
            event_.name == "sched_switch")
            learnHostTid(thread);

        const std::uint32_t index = sourceIndex();
        ChunkScan::Source& source = scan_.sources[index];
        if (!source.firstEvent)
            source.firstEvent = walker_.offset();
        if (std::exchange(source.blindLossesSeen, scan_.blindLosses) != scan_.blindLosses)
            source.pendingLoss = unknownLoss;
        if (source.pendingLoss != 0) [[unlikely]]
            scan_.losses.emplace_back(walker_.offset(), std::exchange(source.pendingLoss, 0));
        if (!leafExits_.isEmpty()) [[unlikely]] {
            leafExits_.releaseUntil(event_.time, released_);
            leafExits_.releaseRunner(LeafExits::runnerOf(event_), released_);
            released_.clear();
        }

        bool& isSettled = isSettled_[static_cast<std::size_t>(event_.usual)];
        if (isSettled)
            return;
        const std::size_t kind = lastKind_ = kindIndex(event_.name);
        if (states_[kind].samplesLeft > 0 || states_[kind].role > Role::Switch ||
            states_[kind].role == Role::Other)
            examinePayload(kind, index);
        else
            isSettled = event_.usual != UsualEvent::No;
    }

    void learnHostTid(ChunkScan::Thread& thread) {
        states_[kindIndex(event_.name)].splitter.split(event_.text, fields_);
        // A line that is cut may end within the number.
        if (const TextField* tid = findField(fields_, "prev_pid"); tid != nullptr && tid != &fields_.back())
            thread.hostTid = parseNumber<Tid>(tid->text);
    }

    std::size_t kindIndex(std::string_view name) {
        const std::size_t index = names_.intern(name) - 1;
        if (index == states_.size()) [[unlikely]]
            addKind(name);
        return index;
    }

    void addKind(std::string_view name) {
        const auto rule = FactRule::forEvent(name);
        const Role role = name == "sched_switch"         ? Role::Switch
                          : isGraphEntry(name)           ? Role::GraphEntry
                          : isSwitchRecord(name)         ? Role::SwitchRecord
                          : rule || isMessageEvent(name) ? Role::Fixed
                                                         : Role::Other;
        states_.push_back({FieldSplitter(name), role});
        scan_.kinds.push_back({.name = std::string(name),
                               .fields = {},
                               .carriesMessage = isMessageEvent(name),
                               .isSample = event_.isSample});
    }

    void examinePayload(std::size_t kind, std::uint32_t source) {
        KindState& state = states_[kind];
        // Text from trace_printk has whatever keys each call prints.
        if (state.samplesLeft > 0 ||
            (state.role == Role::Other && state.signatures.insert(signatureOfKeys(event_.text)).second)) {
            state.splitter.split(event_.text, fields_);
            for (const TextField& field : fields_)
                scan_.kinds[kind].addField(field.name);
            state.samplesLeft = std::max(0, state.samplesLeft - 1);
        }
        if (state.role == Role::Other) {
            if (Scan scan(event_.text); !scan.takeWhile(isWordCharacter).empty() && scan.take(": "))
                scan_.kinds[kind].carriesMessage = true;
        } else if (state.role == Role::Switch || state.role == Role::DoubtfulSwitch) {
            const std::string_view printed = EndStates::doubtfulState(event_.text);
            scan_.endStates.learn(printed);
            state.role = printed.empty() ? state.role : Role::DoubtfulSwitch;
        } else if (state.role == Role::SwitchRecord) {
            takeSwitchRecord(scan_.sources[source]);
        } else if (state.role == Role::GraphEntry) {
            if (const auto exit = LeafExits::of(event_, walker_.offset(), source)) {
                leafExits_.add(*exit);
                scan_.kinds[kindIndex("funcgraph_exit")].addField("func");
            }
        }
    }

    void takeSwitchRecord(ChunkScan::Source& source) {
        const bool isIn = event_.text.starts_with("IN");
        if (!isIn && event_.tid == unknownTid && source.switchedIn)
            scan_.namelessExits.emplace_back(walker_.offset(), *source.switchedIn);
        else if (!isIn && event_.tid == unknownTid)
            source.firstNamelessExit = walker_.offset();
        source.switchedIn = isIn ? event_.tid : unknownTid;
    }

    const LineWalker& walker_;
    const EventLine& event_;
    const Dialect& dialect_;
    ChunkScan& scan_;
    std::size_t lastKind_ = 0;
    StringTable nameTable_;
    StringTable instanceTable_;
    NameCache names_{nameTable_};
    NameCache instances_{instanceTable_};
    KeyIndex sources_;
    KeyIndex threads_;
    std::vector<KindState> states_;
    /// By UsualEvent: whether further payloads can tell nothing new.
    std::array<bool, usualEventCount> isSettled_{};
    TextFields fields_;
    LeafExits leafExits_;
    std::vector<LeafExits::Exit> released_;
};

} // namespace

void EventKind::addField(std::string_view field) {
    if (std::ranges::find(fields, field) != fields.end())
        return;
    if (fields.size() < FieldSplitter::mostFields)
        fields.emplace_back(field);
    else
        hasTooManyFields = true;
}

ChunkScan ChunkScan::of(LineWalker& walker, const Dialect& dialect, std::uint64_t from, std::uint64_t to,
                        const Job& job) {
    ChunkScan scan;
    bool hasLine = walker.seekLineAfter(from, to) && walker.next();
    // The lines up to a fresh start belong to an earlier chunk. If there is none, so do all.
    while (hasLine && from != 0 && !walker.isFreshStartAfter(from))
        hasLine = walker.offset() < to && walker.next();
    if (from != 0 && (!hasLine || walker.isFreshStartAfter(to)))
        return scan;

    scan.start = from == 0 ? 0 : walker.offset();
    const std::uint64_t linesBefore = from == 0 ? 0 : walker.lineCount() - 1;
    ChunkScanner scanner(walker, dialect, scan);
    for (; hasLine && !walker.isFreshStartAfter(to); hasLine = walker.next()) {
        job.throwIfCancelled();
        scanner.take(walker.lineCount() - linesBefore);
    }
    scanner.finish();
    scan.end = hasLine ? walker.offset() : dialect.end;
    scan.lineCount = walker.lineCount() - linesBefore - (hasLine ? 1 : 0);
    return scan;
}

} // namespace wakeline::text
