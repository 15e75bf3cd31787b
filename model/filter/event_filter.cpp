#include "model/filter/event_filter.h"

#include "model/base/similar_names.h"
#include "model/filter/event_matcher.h"
#include "model/filter/event_test.h"

#include <fmt/core.h>

namespace wakeline {
namespace {

template <typename VerdictOf>
std::vector<EventTest::Verdict> verdictsByType(const EventCatalog& catalog, VerdictOf verdictOf) {
    const std::vector<EventCatalog::Type>& types = catalog.types();
    std::vector<EventTest::Verdict> verdicts(types.empty() ? 0 : std::size_t{types.back().id} + 1);
    for (std::size_t index = 0; index < types.size(); ++index)
        verdicts[types[index].id] = verdictOf(index);
    return verdicts;
}

std::vector<EventTest::Verdict> verdictsOnEventName(const EventCatalog& catalog, const CellTest& comparison) {
    return verdictsByType(catalog, [&](std::size_t index) {
        const EventCatalog::Type& type = catalog.types()[index];
        const Cell name = Cell::ofText(type.name);
        const bool holds = comparison.holds(name);
        const auto overturnsIt = [&](const EventCatalog::Name& alias) {
            return alias.isInjected && comparison.holdsForEither(name, Cell::ofText(alias.name)) != holds;
        };
        if (type.carriesMessage && std::ranges::any_of(catalog.names(), overturnsIt))
            return EventTest::Maybe;
        return holds ? EventTest::Yes : EventTest::No;
    });
}

std::string hintForUnknownField(std::string_view name, const EventCatalog& catalog) {
    std::vector<std::string> tables;
    for (std::size_t table = 0; table < tableNames.size(); ++table) {
        if (findColumnOrShortName(columnsOf(static_cast<Table>(table)), name))
            tables.emplace_back(tableNames[table]);
    }
    if (!tables.empty())
        return fmt::format(" It is a column of the {} table{}.", listInWords(tables, "and"),
                           tables.size() == 1 ? "" : "s");

    std::vector<std::string> names = catalog.fieldNames();
    for (const ColumnInfo& column : columnsOf(Table::Events))
        names.push_back(column.name);
    const std::string suggestion = didYouMean(name, names);
    return suggestion.empty() ? " To look for text, put it in quotes." : suggestion;
}

} // namespace

EventFilter::EventFilter(std::string_view text, const EventCatalog& catalog) : catalog_(&catalog) {
    root_ = std::make_shared<const EventTest>(compile(parseFilter(text)));
}

EventTest EventFilter::compile(const FilterNode& node) {
    using Kind = EventTest::Kind;
    if (node.kind == FilterNode::Kind::Compare)
        return compileName(node);
    if (node.kind == FilterNode::Kind::Words)
        return {.kind = Kind::Words, .readsFile = true, .words = node.value.text, .memo = memoCount_++};
    EventTest test{node.kind == FilterNode::Kind::All   ? Kind::All
                   : node.kind == FilterNode::Kind::Any ? Kind::Any
                                                        : Kind::Not};
    std::vector<EventTest> slow;
    for (const FilterNode& child : node.children) {
        EventTest compiled = compile(child);
        (compiled.readsFile ? slow : test.children).push_back(std::move(compiled));
    }
    test.readsFile = !slow.empty();
    for (EventTest& child : slow)
        test.children.push_back(std::move(child));
    return test;
}

EventTest EventFilter::compileName(const FilterNode& node) {
    constexpr std::string_view prefix = "field_";
    const std::vector<ColumnInfo>& columns = columnsOf(Table::Events);
    const auto isField = [&](const std::string& name) {
        return std::binary_search(catalog_->fieldNames().begin(), catalog_->fieldNames().end(), name);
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
    EventTest test = compileField(node, name);
    test.memo = memoCount_++;
    const bool isPattern = node.op == FilterOperator::Match || node.op == FilterOperator::NoMatch;
    if (column && (isPattern || !test.comparison->isTextual())) // no such column holds words
        test.children.push_back(compileColumn(node, static_cast<EventColumn>(*column)));
    return test;
}

EventTest EventFilter::compileColumn(const FilterNode& node, EventColumn column) {
    const Trace& trace = catalog_->trace();
    EventTest test{
        .kind = EventTest::Kind::Column, .readsFile = column == EventColumn::Details, .column = column};
    const CellTest& comparison =
        test.comparison.emplace(node, columnsOf(Table::Events)[static_cast<std::size_t>(column)], trace);
    if (column == EventColumn::Cpu || column == EventColumn::Instance) {
        test.kind = EventTest::Kind::Origin;
        for (const Origin origin : trace.info().origins) {
            const Cell cell = column == EventColumn::Cpu ? cellOfCpu(origin.cpu)
                                                         : Cell::ofText(trace.info().buffers[origin.buffer]);
            test.verdicts.push_back(comparison.holds(cell) ? EventTest::Yes : EventTest::No);
        }
    } else if (column == EventColumn::Tid || column == EventColumn::Comm) {
        test.kind = EventTest::Kind::Thread;
        test.memo = memoCount_++;
    } else if (column == EventColumn::Event) {
        test.kind = EventTest::Kind::Type;
        test.verdicts = verdictsOnEventName(*catalog_, comparison);
        const bool isEquality = node.op == FilterOperator::Equal || node.op == FilterOperator::NotEqual;
        if (auto message = isEquality ? catalog_->missingEventMessage(node.value.text) : std::nullopt)
            warnings_.push_back(std::move(*message));
    }
    return test;
}

EventTest EventFilter::compileField(const FilterNode& node, const std::string& name) const {
    EventTest test{.kind = EventTest::Kind::Field, .readsFile = true};
    test.comparison.emplace(node, ColumnInfo{name, ColumnInfo::Type::Any}, catalog_->trace());
    const EventField& field = test.field.emplace(*catalog_, name);
    test.verdicts = verdictsByType(
        *catalog_, [&](std::size_t type) { return field.mayBeIn(type) ? EventTest::Maybe : EventTest::No; });
    return test;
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
