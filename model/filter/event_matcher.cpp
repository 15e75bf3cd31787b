#include "model/filter/event_matcher.h"

#include "model/filter/event_condition.h"
#include "model/filter/search.h"

#include <map>

namespace wakeline {
namespace {

constexpr std::size_t rememberedThreads = 4096;

template <typename Passes>
std::uint64_t bitsOfEvents(EventRange events, Passes passes) {
    std::uint64_t bits = 0;
    for (EventId event = events.first; event < events.last; ++event)
        bits |= static_cast<std::uint64_t>(passes(event)) << (event - events.first);
    return bits;
}

/// The word after `name=` in an event's text.
std::optional<std::string_view> printedValueOf(std::string_view name, std::string_view text) {
    for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
        std::string_view rest = text.substr(at + name.size());
        if ((at == 0 || !isWordCharacter(text[at - 1])) && rest.starts_with('='))
            return takeUntil(rest, ' ').substr(1);
    }
    return std::nullopt;
}

} // namespace

/// What one condition remembers between events.
struct EventMatcher::Memo {
    /// A verdict on a tid, and the events for which it stands.
    struct Thread {
        Tid tid = 0;
        EventRange events;
        bool passes = false;
    };

    std::vector<Thread> threads;
    std::map<std::pair<TypeId, std::int64_t>, bool> taskStates;
    std::optional<TextMatcher> words;
    std::optional<NameSearch> names;
    std::vector<std::unique_ptr<HitSet::Block>> nameHits;
};

EventMatcher::EventMatcher(const EventFilter& filter)
    : catalog_(*filter.catalog_), trace_(catalog_.trace()), scope_(filter.scope_), root_(filter.root_),
      reader_(trace_), memos_(filter.memoCount_) {}

EventMatcher::~EventMatcher() = default;

std::uint64_t EventMatcher::matchesAmong(EventRange events) {
    Bounds bounds = bound(*root_, events);
    for (std::uint64_t open = bounds.possible & ~bounds.sure; open != 0; open &= open - 1) {
        const auto bit = static_cast<EventId>(std::countr_zero(open));
        bounds.sure |= static_cast<std::uint64_t>(passes(*root_, events.first + bit)) << bit;
    }
    return bounds.sure;
}

EventMatcher::Bounds EventMatcher::bound(const EventCondition& condition, EventRange events) {
    using Kind = EventCondition::Kind;
    const std::uint64_t all =
        events.size() == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << events.size()) - 1;
    const auto exactly = [&](auto verdictOf) {
        const std::uint64_t bits = bitsOfEvents(events, verdictOf);
        return Bounds{bits, bits};
    };
    Bounds result = condition.kind == Kind::All ? Bounds{all, all} : Bounds();
    switch (condition.kind) {
    case Kind::All:
        for (auto child = condition.children.begin();
             child != condition.children.end() && result.possible != 0; ++child) {
            const Bounds other = bound(*child, events);
            result = {result.sure & other.sure, result.possible & other.possible};
        }
        return result;
    case Kind::Any:
        for (auto child = condition.children.begin(); child != condition.children.end() && result.sure != all;
             ++child) {
            const Bounds other = bound(*child, events);
            result = {result.sure | other.sure, result.possible | other.possible};
        }
        return result;
    case Kind::Not:
        result = bound(condition.children.front(), events);
        return {all & ~result.possible, all & ~result.sure};
    case Kind::Type:
    case Kind::Field: return boundByType(condition, events);
    case Kind::Origin:
        return exactly([&](EventId event) { return condition.verdicts[trace_.events.origin(event)]; });
    case Kind::Thread: return exactly([&](EventId event) { return threadPasses(condition, event); });
    case Kind::Column:
    case Kind::Words: break;
    }
    return condition.readsFile ? Bounds{0, all}
                               : exactly([&](EventId event) { return passes(condition, event); });
}

EventMatcher::Bounds EventMatcher::boundByType(const EventCondition& condition, EventRange events) {
    static_assert(EventCondition::Yes == 1 && EventCondition::Maybe == 2);
    std::uint64_t yes = 0;
    std::uint64_t maybe = 0;
    for (EventId event = events.last; event-- > events.first;) {
        const std::uint64_t verdict = condition.verdicts[trace_.events.type(event)];
        yes = yes << 1 | (verdict & 1);
        maybe = maybe << 1 | verdict >> 1;
    }
    if (condition.children.empty())
        return {yes, yes | maybe};
    const Bounds column = bound(condition.children.front(), events);
    return {column.sure & ~maybe, column.possible | maybe};
}

bool EventMatcher::passes(const EventCondition& condition, EventId event) {
    using Kind = EventCondition::Kind;
    const auto childPasses = [&](const EventCondition& child) { return passes(child, event); };
    switch (condition.kind) {
    case Kind::All: return std::ranges::all_of(condition.children, childPasses);
    case Kind::Any: return std::ranges::any_of(condition.children, childPasses);
    case Kind::Not: return !passes(condition.children.front(), event);
    case Kind::Origin: return condition.verdicts[trace_.events.origin(event)] == EventCondition::Yes;
    case Kind::Thread: return threadPasses(condition, event);
    case Kind::Column: return condition.comparison->holds(reader_.column(event, condition.column));
    case Kind::Field: return fieldPasses(condition, event);
    case Kind::Words: return wordsPass(condition, event);
    case Kind::Type: break;
    }
    if (const auto verdict = condition.verdicts[trace_.events.type(event)]; verdict != EventCondition::Maybe)
        return verdict == EventCondition::Yes;
    const Cell name = reader_.column(event, EventColumn::Event);
    const Cell alias = Cell::ofText(catalog_.injectedName(event));
    return condition.comparison->holdsForEither(name, alias.isEmpty() ? name : alias);
}

[[gnu::always_inline]] inline bool EventMatcher::threadPasses(const EventCondition& condition,
                                                              EventId event) {
    const std::vector<Memo::Thread>& threads = memos_[condition.memo].threads;
    if (!threads.empty()) [[likely]] {
        const Tid tid = trace_.events.tid(event);
        const Memo::Thread& known = threads[static_cast<std::uint32_t>(tid) % rememberedThreads];
        if (known.tid == tid && event - known.events.first < known.events.size()) [[likely]]
            return known.passes;
    }
    return rememberThread(condition, event);
}

bool EventMatcher::rememberThread(const EventCondition& condition, EventId event) {
    Memo::Thread known{trace_.events.tid(event),
                       {0, noEvent},
                       condition.comparison->holds(reader_.column(event, condition.column))};
    if (const ThreadId id = reader_.emitter(event); id != noThread && condition.column == EventColumn::Comm) {
        const Thread& thread = trace_.threads[id];
        const auto rename = std::ranges::upper_bound(thread.names, event, {}, &Thread::Name::from);
        const EventId named = rename == thread.names.begin() ? 0 : std::prev(rename)->from;
        const EventId renamed = rename == thread.names.end() ? noEvent : rename->from;
        known.events = {std::min(event, std::max(named, thread.firstEvent)),
                        std::max(event + 1, std::min(renamed, thread.lastEvent))};
    }
    std::vector<Memo::Thread>& threads = memos_[condition.memo].threads;
    threads.resize(rememberedThreads);
    threads[static_cast<std::uint32_t>(known.tid) % rememberedThreads] = known;
    return known.passes;
}

bool EventMatcher::fieldPasses(const EventCondition& condition, EventId event) {
    const std::optional<Cell> cell = reader_.field(event, *condition.field);
    if (!cell)
        return !condition.children.empty() && passes(condition.children.front(), event);
    if (!condition.comparison->isTextual() || !cell->isNumber() || condition.comparison->isOrdering())
        return condition.comparison->holds(*cell);
    if (condition.field->name() != "prev_state")
        return numberPassesAsPrinted(condition, event, *cell);
    // The letters depend on the number alone, and printing every switch would be slow.
    constexpr std::size_t mostStates = 4096;
    auto& states = memos_[condition.memo].taskStates;
    const std::pair key(trace_.events.type(event), cell->integer);
    if (const auto known = states.find(key); known != states.end())
        return known->second;
    const bool verdict = numberPassesAsPrinted(condition, event, *cell);
    if (states.size() < mostStates)
        states.emplace(key, verdict);
    return verdict;
}

/// A number that is compared with a word also goes by what the event's text shows for it, such as `S`.
bool EventMatcher::numberPassesAsPrinted(const EventCondition& condition, EventId event, const Cell& number) {
    const OwnedCell kept(number);
    const auto printed =
        printedValueOf(condition.field->name(), reader_.column(event, EventColumn::Details).text);
    return condition.comparison->holdsForEither(kept.cell(), printed ? Cell::ofText(*printed) : kept.cell());
}

bool EventMatcher::wordsPass(const EventCondition& condition, EventId event) {
    Memo& memo = memos_[condition.memo];
    if (!memo.words) {
        memo.words.emplace(condition.words);
        memo.names.emplace(trace_, condition.words, scope_);
        memo.nameHits.resize(trace_.events.size() / HitSet::blockEvents + 1);
    }
    std::unique_ptr<HitSet::Block>& hits = memo.nameHits[event / HitSet::blockEvents];
    if (!hits)
        hits = std::make_unique<HitSet::Block>(memo.names->hitsIn(event / HitSet::blockEvents));
    if (((*hits)[event % HitSet::blockEvents / 64] >> event % 64 & 1) != 0)
        return true;
    if (!scope_.eventText)
        return false;
    line_.assign(reader_.column(event, EventColumn::Event).text).append(": ");
    return memo.words->matches(line_.append(reader_.column(event, EventColumn::Details).text));
}

} // namespace wakeline
