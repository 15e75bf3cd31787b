#include "parsers/perfetto/event_decoder.h"

#include "model/source/markers.h"
#include "parsers/ftrace/fact_rules.h"
#include "parsers/perfetto/problems.h"
#include "parsers/perfetto/run_reader.h"

namespace wakeline::perfetto {
namespace {

/// Which fact an event type gives, and the places of the fields that it takes.
struct Plan {
    enum class Role : std::uint8_t { Listed, Unnamed, Ruled, Marker, VendorMarker };

    Role role = Role::Listed;
    FactRule rule;
    std::size_t subject;
    std::size_t subjectName;
    std::size_t other;
    std::size_t otherName;
    std::size_t value;
    std::size_t success;
    /// `prev_state` or `buf`.
    std::size_t extra;

    explicit Plan(const EventType& type)
        : rule(FactRule::forEvent(type.name).value_or(FactRule())), subject(type.indexOf(rule.subject)),
          subjectName(type.indexOf(rule.subjectName)), other(type.indexOf(rule.other)),
          otherName(type.indexOf(rule.otherName)), value(type.indexOf(rule.value)),
          success(type.indexOf(rule.success)),
          extra(type.indexOf(rule.kind == FactKind::Switch ? "prev_state" : "buf")) {
        if (rule.kind != FactKind::None)
            role = Role::Ruled;
        else if (type.name == "print")
            role = Role::Marker;
        else if (type.name == "tracing_mark_write" || type.name == "0")
            role = Role::VendorMarker;
        else if (type.isUnnamed)
            role = Role::Unnamed;
    }
};

class EventDecoder final : public ChunkDecoder {
public:
    EventDecoder(const Recording& recording, Dictionaries& dictionaries)
        : recording_(recording), dictionaries_(dictionaries), names_(dictionaries.names),
          blocks_(recording.storage), reader_(recording, blocks_), plans_(recording.catalog.size()) {
        for (std::size_t flags = 0; flags < contexts_.size(); ++flags)
            contexts_[flags] = contextOfFlags(flags);
    }

    void decode(std::size_t stream, std::size_t chunk, DecodedChunk& out) override {
        const auto origin = static_cast<OriginId>(stream);
        if (origin == recording_.platformOrigin)
            return recording_.platformEvents.decode(chunk, origin, names_, out);
        if (stream == recording_.streams.size())
            return recording_.trackEvents.decode(chunk, origin, names_, out);
        const BundleRun& run = recording_.streams[stream][chunk];
        decodeRun(run, origin, out);
        if (!recording_.clocks.isPrimary(run.bundles[0].clock))
            convertTimes(run, out);
    }

private:
    struct EndState {
        std::int64_t value = -1;
        StateId id = 0;
        Phase phase = Phase::Unknown;
    };

    void decodeRun(const BundleRun& run, OriginId origin, DecodedChunk& out) {
        reader_.load(run, out.diagnostics);
        commIds_.clear();
        for (const std::string_view comm : reader_.contents().comms)
            commIds_.push_back(names_.intern(comm));
        out.events.resize(run.eventCount);
        DecodedEvent* next = out.events.data();
        std::uint32_t locator = run.firstLocator;
        std::uint64_t unknownSides = 0;
        const auto add = [&](Timestamp time, Tid tid, TypeId type, bool isAfterLoss) -> DecodedEvent& {
            DecodedEvent& event = *next++;
            event.time = time;
            event.locator = locator++;
            event.tid = tid;
            event.type = type;
            event.origin = origin;
            event.lostBefore = isAfterLoss ? unknownLoss : 0;
            return event;
        };
        const auto addCompact = [&](const CompactEvent& event, Tid tid, TypeId type,
                                    bool isAfterLoss) -> Fact& {
            unknownSides += tid == unknownTid ? 1U : 0U;
            Fact& fact = add(event.time, tid, type, isAfterLoss).fact;
            fact.subject = std::max(static_cast<Tid>(event.pid), unknownTid + 1);
            fact.subjectName = commIds_[event.comm];
            fact.subjectPriority = static_cast<std::int16_t>(event.priority);
            return fact;
        };
        const bool endsInLoss = reader_.forEach(
            [&](const CompactEvent& event, const Current& current, bool isAfterLoss) {
                // No name for the previous thread: it may have been renamed since it came in.
                Fact& fact = addCompact(event, current.tid, switchType, isAfterLoss);
                fact.kind = FactKind::Switch;
                fact.other = current.tid;
                setState(event.stateOrTarget, fact);
            },
            [&](const CompactEvent& event, const Current& current, bool isAfterLoss) {
                Fact& fact = addCompact(event, current.tid, wakingType, isAfterLoss);
                fact.kind = FactKind::Waking;
                fact.other = static_cast<Tid>(event.stateOrTarget);
                fact.context = contextOf(event.flags);
            },
            [&](const PlainEvent& event, bool isAfterLoss) {
                const TypeId type = recording_.catalog.typeOf(event.number, event.payload);
                readFact(event, add(event.time, event.tid, type, isAfterLoss), out.diagnostics);
            });
        out.lostAfter = endsInLoss ? unknownLoss : 0;
        out.diagnostics.add(problems::unknownThread, unknownSides);
    }

    /// The offset between two clocks steps at each snapshot, which must not change the kernel's order.
    void convertTimes(const BundleRun& run, DecodedChunk& out) const {
        Timestamp latest = run.notBefore;
        for (DecodedEvent& event : out.events)
            event.time = latest = std::max(
                latest, recording_.clocks.convert(run.bundles[0].clock, event.time, out.diagnostics));
    }

    [[nodiscard]] Context contextOf(std::uint32_t flags) const {
        return flags == noFlags ? Context::Unknown : contexts_[flags % contexts_.size()];
    }

    void setState(std::uint32_t value, Fact& fact) {
        EndState& state = states_[value % states_.size()];
        if (state.value != value) [[unlikely]] {
            setEndState(stateLetters(value, recording_.kernel), dictionaries_, fact);
            state = {value, fact.otherState, fact.otherPhase};
        }
        fact.otherState = state.id;
        fact.otherPhase = state.phase;
    }

    void readFact(const PlainEvent& source, DecodedEvent& event, Diagnostics& diagnostics) {
        const EventType& type = recording_.catalog[event.type];
        if (!plans_[event.type])
            plans_[event.type] = std::make_unique<Plan>(type);
        const Plan& plan = *plans_[event.type];
        if (plan.role == Plan::Role::Listed)
            return;
        if (plan.role == Plan::Role::Unnamed)
            return diagnostics.add(problems::unnamedEvent);
        if (!values_.read(type, source.payload, source.interned)) {
            event.fact.kind = plan.rule.kindIfUnreadable();
            return diagnostics.add(Problem::ShortEvent);
        }
        text_.clear();
        if (plan.role == Plan::Role::Ruled) {
            applyRule(plan, event, diagnostics);
            event.fact.context = contextOf(source.flags);
        } else if (plan.role == Plan::Role::Marker) {
            readWrittenText(values_.string(plan.extra), Writer::Program, names_, event.fact, diagnostics);
        } else if (values_.appendVendorMarker(text_)) {
            readMarker(text_, Writer::Kernel, names_, event.fact, diagnostics);
            // Drivers put a tid or a fixed number where the pid goes, so it says nothing of the emitter.
            if (event.fact.kind <= FactKind::Instant)
                event.fact.other = unknownTid;
        }
    }

    void applyRule(const Plan& plan, DecodedEvent& event, Diagnostics& diagnostics) {
        std::string_view subjectName = values_.string(plan.subjectName);
        if (subjectName.empty()) { // it may be a symbol
            values_.appendValue(plan.subjectName, text_);
            subjectName = text_;
        }
        if (!plan.rule.apply({values_.number(plan.subject), values_.number(plan.other),
                              values_.number(plan.value), subjectName, values_.string(plan.otherName),
                              values_.number(plan.success)},
                             names_, event.fact))
            return diagnostics.add(Problem::ShortEvent);
        if (event.fact.kind == FactKind::BlockedReason && subjectName.starts_with("0x"))
            diagnostics.add(problems::noKernelSymbols);
        if (event.fact.kind != FactKind::Switch)
            return;
        if (const auto state = values_.number(plan.extra))
            return setState(static_cast<std::uint32_t>(*state), event.fact);
        event.fact = {.kind = FactKind::Unreadable};
        diagnostics.add(Problem::ShortEvent);
    }

    const Recording& recording_;
    Dictionaries& dictionaries_;
    StringCache names_;
    BlockCache blocks_;
    RunReader reader_;
    EventValues values_;
    std::string text_;
    std::vector<NameId> commIds_;
    std::vector<std::unique_ptr<Plan>> plans_;
    /// A prime, so that the powers of two do not collide.
    std::array<EndState, 61> states_{};
    std::array<Context, 256> contexts_{};
};

} // namespace

std::unique_ptr<ChunkDecoder> makeEventDecoder(const Recording& recording, Dictionaries& dictionaries) {
    return std::make_unique<EventDecoder>(recording, dictionaries);
}

} // namespace wakeline::perfetto
