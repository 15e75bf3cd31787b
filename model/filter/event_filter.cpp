#include "model/filter/event_filter.h"

#include "model/base/memory_guard.h"
#include "model/base/similar_names.h"
#include "model/filter/event_condition.h"
#include "model/filter/event_matcher.h"
#include "model/trace/event_pieces.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

template <typename VerdictOf>
std::vector<EventCondition::Verdict> verdictsByType(const EventCatalog& catalog, VerdictOf verdictOf) {
    const std::vector<EventCatalog::Type>& types = catalog.types();
    std::vector<EventCondition::Verdict> verdicts(types.empty() ? 0 : std::size_t{types.back().id} + 1);
    for (std::size_t index = 0; index < types.size(); ++index)
        verdicts[types[index].id] = verdictOf(index);
    return verdicts;
}

std::vector<EventCondition::Verdict> verdictsOnEventName(const EventCatalog& catalog,
                                                         const CellCondition& comparison) {
    return verdictsByType(catalog, [&](std::size_t index) {
        const EventCatalog::Type& type = catalog.types()[index];
        const Cell name = Cell::ofText(type.name);
        const bool holds = comparison.holds(name);
        const auto overturnsIt = [&](const EventCatalog::Name& alias) {
            return alias.isInjected && comparison.holdsForEither(name, Cell::ofText(alias.name)) != holds;
        };
        if (type.carriesMessage && std::ranges::any_of(catalog.names(), overturnsIt))
            return EventCondition::Maybe;
        return holds ? EventCondition::Yes : EventCondition::No;
    });
}

std::string hintForUnknownField(std::string_view name, const EventCatalog& catalog) {
    std::vector<std::string> tables;
    for (const Table table : allTables()) {
        if (findColumnOrShortName(columnsOf(table), name))
            tables.emplace_back(nameOf(table));
    }
    if (!tables.empty())
        return fmt::format(" It is a column of the {} table{}.", listInWords(tables, "and"),
                           tables.size() == 1 ? "" : "s");

    std::vector<std::string> names =
        EventCatalog::mayBeCommonField(name) ? catalog.commonFields() : catalog.fieldNames();
    for (const ColumnInfo& column : columnsOf(Table::Events))
        names.push_back(column.name);
    const std::string suggestion = didYouMean(name, names);
    return suggestion.empty() ? " To look for text, put it in quotes." : suggestion;
}

} // namespace

EventFilter::EventFilter(std::string_view text, const EventCatalog& catalog, SearchScope scope,
                         Catalogs others)
    : catalog_(&catalog), others_(std::move(others)), scope_(scope) {
    root_ = std::make_shared<const EventCondition>(compile(parseFilter(text)));
}

EventCondition EventFilter::compile(const FilterNode& node) {
    using Kind = EventCondition::Kind;
    if (node.kind == FilterNode::Kind::Compare)
        return compileName(node);
    if (node.kind == FilterNode::Kind::Words)
        return {.kind = Kind::Words, .readsFile = true, .words = node.value.text, .memo = memoCount_++};
    EventCondition condition{node.kind == FilterNode::Kind::All   ? Kind::All
                             : node.kind == FilterNode::Kind::Any ? Kind::Any
                                                                  : Kind::Not};
    std::vector<EventCondition> slow;
    for (const FilterNode& child : node.children) {
        EventCondition compiled = compile(child);
        (compiled.readsFile ? slow : condition.children).push_back(std::move(compiled));
    }
    condition.readsFile = !slow.empty();
    for (EventCondition& child : slow)
        condition.children.push_back(std::move(child));
    return condition;
}

EventCondition EventFilter::compileName(const FilterNode& node) {
    constexpr std::string_view prefix = "field_";
    const std::vector<ColumnInfo>& columns = columnsOf(Table::Events);
    const auto isField = [&](const std::string& name) {
        return catalog_->hasField(name) ||
               std::ranges::any_of(others_, [&](const EventCatalog* other) { return other->hasField(name); });
    };
    std::string name = node.name.text;
    if (const auto column = findColumn(columns, name))
        return compileColumn(node, static_cast<EventColumn>(*column));
    const auto column = findColumnOrShortName(columns, name);
    if (!isField(name) && name.starts_with(prefix))
        name.erase(0, prefix.size());
    if (!isField(name)) {
        if (!column)
            throw FilterError(fmt::format("No event of this trace has a field called {}.{}", node.name.text,
                                          hintForUnknownField(node.name.text, *catalog_)),
                              node.name.offset, node.name.length);
        return compileColumn(node, static_cast<EventColumn>(*column));
    }
    EventCondition condition = compileField(node, name);
    condition.memo = memoCount_++;
    const bool isPattern = node.op == FilterOperator::Match || node.op == FilterOperator::NoMatch;
    if (column && (isPattern || !condition.comparison->isTextual())) // no such column holds words
        condition.children.push_back(compileColumn(node, static_cast<EventColumn>(*column)));
    return condition;
}

EventCondition EventFilter::compileColumn(const FilterNode& node, EventColumn column) {
    const Trace& trace = catalog_->trace();
    EventCondition condition{
        .kind = EventCondition::Kind::Column, .readsFile = column == EventColumn::Details, .column = column};
    const CellCondition& comparison =
        condition.comparison.emplace(node, columnsOf(Table::Events)[static_cast<std::size_t>(column)], trace);
    if (column == EventColumn::Cpu || column == EventColumn::Instance) {
        condition.kind = EventCondition::Kind::Origin;
        for (const Origin origin : trace.info().origins) {
            const Cell cell = column == EventColumn::Cpu ? cellOfCpu(origin.cpu)
                                                         : Cell::ofText(trace.info().buffers[origin.buffer]);
            condition.verdicts.push_back(comparison.holds(cell) ? EventCondition::Yes : EventCondition::No);
        }
    } else if (column == EventColumn::Tid || column == EventColumn::Comm) {
        condition.kind = EventCondition::Kind::Thread;
        condition.memo = memoCount_++;
    } else if (column == EventColumn::Event) {
        condition.kind = EventCondition::Kind::Type;
        condition.verdicts = verdictsOnEventName(*catalog_, comparison);
        const bool isEquality = node.op == FilterOperator::Equal || node.op == FilterOperator::NotEqual;
        if (auto message = isEquality ? catalog_->missingEventMessage(node.value.text) : std::nullopt)
            warnings_.push_back(std::move(*message));
    }
    return condition;
}

EventCondition EventFilter::compileField(const FilterNode& node, const std::string& name) const {
    EventCondition condition{.kind = EventCondition::Kind::Field, .readsFile = true};
    condition.comparison.emplace(node, ColumnInfo{name, ColumnInfo::Type::Any}, catalog_->trace());
    const EventField& field = condition.field.emplace(*catalog_, name);
    if (condition.comparison->seemsMistypedNumber() && field.holdsNumbers()) {
        throw FilterError(fmt::format("{} needs a number, which may end in s, ms, us or ns.", node.name.text),
                          node.value.offset, node.value.length);
    }
    condition.verdicts = verdictsByType(*catalog_, [&](std::size_t type) {
        return field.mayBeIn(type) ? EventCondition::Maybe : EventCondition::No;
    });
    return condition;
}

std::vector<EventId> EventFilter::list(const EventView& view, TimeRange range, Job& job) const {
    const EventPieces pieces(catalog_->trace().events.within(range));
    std::vector<std::vector<EventId>> eventsOfPiece(pieces.count());
    std::vector<std::unique_ptr<EventMatcher>> matchers(job.threads());
    std::atomic<std::size_t> count = 0;
    parallelFor(job, pieces.count(), [&](std::size_t piece, unsigned worker) {
        if (!matchers[worker])
            matchers[worker] = std::make_unique<EventMatcher>(*this);
        std::vector<EventId> found;
        for (EventId event = pieces[piece].first, last = pieces[piece].last; event < last; ++event) {
            if (view.contains(event) && matchers[worker]->matches(event))
                found.push_back(event);
        }
        eventsOfPiece[piece].assign(found.begin(), found.end());
        count += found.size();
        watchMemory();
        job.setProgress(pieces.progressAfter(piece));
    });
    requireMemory(count * sizeof(EventId));
    std::vector<EventId> events;
    events.reserve(count);
    for (const std::vector<EventId>& piece : eventsOfPiece)
        events.insert(events.end(), piece.begin(), piece.end());
    return events;
}

void EventFilter::findAll(HitSet& hits, Job& job) const {
    const std::size_t eventCount = catalog_->trace().events.size();
    std::vector<std::unique_ptr<EventMatcher>> matchers(job.threads());
    parallelFor(job, hits.blockCount(), [&](std::size_t block, unsigned worker) {
        if (!matchers[worker])
            matchers[worker] = std::make_unique<EventMatcher>(*this);
        HitSet::Block words{};
        std::size_t first = block * HitSet::blockEvents;
        for (std::size_t word = 0; word < words.size() && first < eventCount; ++word, first += 64) {
            job.throwIfCancelled();
            words[word] = matchers[worker]->matchesAmong(
                {static_cast<EventId>(first), static_cast<EventId>(std::min(first + 64, eventCount))});
        }
        hits.addToBlock(block, words);
        job.setProgress(block + 1, hits.blockCount());
    });
}

} // namespace wakeline
