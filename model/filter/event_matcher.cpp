#include "model/filter/event_matcher.h"

#include "model/filter/event_test.h"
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

/// What one test remembers between events.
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
    : catalog_(*filter.catalog_), trace_(catalog_.trace()), root_(filter.root_), reader_(trace_),
      memos_(filter.memoCount_) {}

EventMatcher::~EventMatcher() = default;

std::uint64_t EventMatcher::matchesAmong(EventRange events) {
    Bounds bounds = bound(*root_, events);
    for (std::uint64_t open = bounds.possible & ~bounds.sure; open != 0; open &= open - 1) {
        const auto bit = static_cast<EventId>(std::countr_zero(open));
        bounds.sure |= static_cast<std::uint64_t>(passes(*root_, events.first + bit)) << bit;
    }
    return bounds.sure;
}

EventMatcher::Bounds EventMatcher::bound(const EventTest& test, EventRange events) {
    using Kind = EventTest::Kind;
    const std::uint64_t all =
        events.size() == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << events.size()) - 1;
    const auto exactly = [&](auto verdictOf) {
        const std::uint64_t bits = bitsOfEvents(events, verdictOf);
        return Bounds{bits, bits};
    };
    Bounds result = test.kind == Kind::All ? Bounds{all, all} : Bounds();
    switch (test.kind) {
    case Kind::All:
        for (auto child = test.children.begin(); child != test.children.end() && result.possible != 0;
             ++child) {
            const Bounds other = bound(*child, events);
            result = {result.sure & other.sure, result.possible & other.possible};
        }
        return result;
    case Kind::Any:
        for (auto child = test.children.begin(); child != test.children.end() && result.sure != all;
             ++child) {
            const Bounds other = bound(*child, events);
            result = {result.sure | other.sure, result.possible | other.possible};
        }
        return result;
    case Kind::Not:
        result = bound(test.children.front(), events);
        return {all & ~result.possible, all & ~result.sure};
    case Kind::Type:
    case Kind::Field: return boundByType(test, events);
    case Kind::Origin:
        return exactly([&](EventId event) { return test.verdicts[trace_.events.origin(event)]; });
    case Kind::Thread: return exactly([&](EventId event) { return threadPasses(test, event); });
    case Kind::Column:
    case Kind::Words: break;
    }
    return test.readsFile ? Bounds{0, all} : exactly([&](EventId event) { return passes(test, event); });
}

EventMatcher::Bounds EventMatcher::boundByType(const EventTest& test, EventRange events) {
    static_assert(EventTest::Yes == 1 && EventTest::Maybe == 2);
    std::uint64_t yes = 0;
    std::uint64_t maybe = 0;
    for (EventId event = events.last; event-- > events.first;) {
        const std::uint64_t verdict = test.verdicts[trace_.events.type(event)];
        yes = yes << 1 | (verdict & 1);
        maybe = maybe << 1 | verdict >> 1;
    }
    if (test.children.empty())
        return {yes, yes | maybe};
    const Bounds column = bound(test.children.front(), events);
    return {column.sure & ~maybe, column.possible | maybe};
}

bool EventMatcher::passes(const EventTest& test, EventId event) {
    using Kind = EventTest::Kind;
    const auto childPasses = [&](const EventTest& child) { return passes(child, event); };
    switch (test.kind) {
    case Kind::All: return std::ranges::all_of(test.children, childPasses);
    case Kind::Any: return std::ranges::any_of(test.children, childPasses);
    case Kind::Not: return !passes(test.children.front(), event);
    case Kind::Origin: return test.verdicts[trace_.events.origin(event)] == EventTest::Yes;
    case Kind::Thread: return threadPasses(test, event);
    case Kind::Column: return test.comparison->holds(reader_.column(event, test.column));
    case Kind::Field: return fieldPasses(test, event);
    case Kind::Words: return wordsPass(test, event);
    case Kind::Type: break;
    }
    if (const auto verdict = test.verdicts[trace_.events.type(event)]; verdict != EventTest::Maybe)
        return verdict == EventTest::Yes;
    const Cell name = reader_.column(event, EventColumn::Event);
    const Cell alias = Cell::ofText(catalog_.injectedName(event));
    return test.comparison->holdsForEither(name, alias.isEmpty() ? name : alias);
}

[[gnu::always_inline]] inline bool EventMatcher::threadPasses(const EventTest& test, EventId event) {
    const std::vector<Memo::Thread>& threads = memos_[test.memo].threads;
    if (!threads.empty()) [[likely]] {
        const Tid tid = trace_.events.tid(event);
        const Memo::Thread& known = threads[static_cast<std::uint32_t>(tid) % rememberedThreads];
        if (known.tid == tid && event - known.events.first < known.events.size()) [[likely]]
            return known.passes;
    }
    return rememberThread(test, event);
}

bool EventMatcher::rememberThread(const EventTest& test, EventId event) {
    Memo::Thread known{
        trace_.events.tid(event), {0, noEvent}, test.comparison->holds(reader_.column(event, test.column))};
    if (const ThreadId id = reader_.emitter(event); id != noThread && test.column == EventColumn::Comm) {
        const Thread& thread = trace_.threads[id];
        const auto rename = std::ranges::upper_bound(thread.names, event, {}, &Thread::Name::from);
        const EventId named = rename == thread.names.begin() ? 0 : std::prev(rename)->from;
        const EventId renamed = rename == thread.names.end() ? noEvent : rename->from;
        known.events = {std::min(event, std::max(named, thread.firstEvent)),
                        std::max(event + 1, std::min(renamed, thread.lastEvent))};
    }
    std::vector<Memo::Thread>& threads = memos_[test.memo].threads;
    threads.resize(rememberedThreads);
    threads[static_cast<std::uint32_t>(known.tid) % rememberedThreads] = known;
    return known.passes;
}

bool EventMatcher::fieldPasses(const EventTest& test, EventId event) {
    const std::optional<Cell> cell = reader_.field(event, *test.field);
    if (!cell)
        return !test.children.empty() && passes(test.children.front(), event);
    if (!test.comparison->isTextual() || !cell->isNumber())
        return test.comparison->holds(*cell);
    if (test.field->name() != "prev_state")
        return numberPassesAsPrinted(test, event, *cell);
    // The letters depend on the number alone, and printing every switch would be slow.
    constexpr std::size_t mostStates = 4096;
    auto& states = memos_[test.memo].taskStates;
    const std::pair key(trace_.events.type(event), cell->integer);
    if (const auto known = states.find(key); known != states.end())
        return known->second;
    const bool verdict = numberPassesAsPrinted(test, event, *cell);
    if (states.size() < mostStates)
        states.emplace(key, verdict);
    return verdict;
}

/// A number that is compared with a word also goes by what the event's text shows for it, such as `S`.
bool EventMatcher::numberPassesAsPrinted(const EventTest& test, EventId event, const Cell& number) {
    const OwnedCell kept(number);
    const auto printed = printedValueOf(test.field->name(), reader_.column(event, EventColumn::Details).text);
    return test.comparison->holdsForEither(kept.cell(), printed ? Cell::ofText(*printed) : kept.cell());
}

bool EventMatcher::wordsPass(const EventTest& test, EventId event) {
    Memo& memo = memos_[test.memo];
    if (!memo.words) {
        memo.words.emplace(test.words);
        memo.names.emplace(trace_, test.words, SearchScope());
        memo.nameHits.resize(trace_.events.size() / HitSet::blockEvents + 1);
    }
    std::unique_ptr<HitSet::Block>& hits = memo.nameHits[event / HitSet::blockEvents];
    if (!hits)
        hits = std::make_unique<HitSet::Block>(memo.names->hitsIn(event / HitSet::blockEvents));
    if (((*hits)[event % HitSet::blockEvents / 64] >> event % 64 & 1) != 0)
        return true;
    line_.assign(reader_.column(event, EventColumn::Event).text).append(": ");
    return memo.words->matches(line_.append(reader_.column(event, EventColumn::Details).text));
}

} // namespace wakeline
