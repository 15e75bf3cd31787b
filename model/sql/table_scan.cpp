#include "model/sql/table_scan.h"

#include "model/filter/event_matcher.h"
#include "model/filter/row_filter.h"
#include "model/tables/event_list.h"

#include <unordered_map>

namespace wakeline {

/// Which events are the rows of a table. The lists hold ids alone, and are made when first worth it.
struct EventIndex {
    EventIndex(SqlScope& sqlScope, const std::string& name, std::string_view filterText)
        : scope(sqlScope), view(scope.catalog, name), text(filterText), filter(text, scope.catalog),
          window(scope.catalog.trace().events.within(scope.request.window)) {}

    /// Null while plain scanning is the cheaper way. A list costs about one pass over the window, so it is
    /// made once the scans have passed over that many events in vain.
    const std::vector<EventId>* listFor(std::optional<std::int64_t> tid) {
        static const std::vector<EventId> none;
        const bool isWhole = view.name().empty() && text.empty();
        if (!isListed && (passedOver <= window.size() || (isWhole && !tid)))
            return nullptr;
        if (!std::exchange(isListed, true))
            rows = listEvents(scope.catalog, view, text, scope.request.window, scope.job);
        if (!tid)
            return &rows;
        if (rowsOfTid.empty()) {
            for (const EventId event : rows) {
                scope.job.throwIfCancelled();
                rowsOfTid[scope.catalog.trace().events.tid(event)].push_back(event);
            }
        }
        const auto found = rowsOfTid.find(*tid);
        return found == rowsOfTid.end() ? &none : &found->second;
    }

    SqlScope& scope;
    EventView view;
    std::string text;
    EventFilter filter;
    EventRange window;
    std::uint64_t passedOver = 0;
    bool isListed = false;
    std::vector<EventId> rows;
    std::unordered_map<std::int64_t, std::vector<EventId>> rowsOfTid;
};

namespace {

class EventScan final : public TableScan {
public:
    explicit EventScan(std::shared_ptr<EventIndex> index)
        : index_(std::move(index)), trace_(index_->scope.catalog.trace()), matcher_(index_->filter) {}

    void seek(const RowSeek& seek) override {
        seek_ = seek;
        const EventRange starts = trace_.events.within(seek.starts);
        first_ = std::max(starts.first, index_->window.first);
        last_ = std::min(starts.last, index_->window.last);
        if (seek.index) {
            first_ = std::max(first_, *seek.index);
            last_ = *seek.index < last_ ? *seek.index + 1 : last_;
        }
        list_ = index_->listFor(seek.tid);
        if (list_ != nullptr) {
            first_ = std::lower_bound(list_->begin(), list_->end(), first_) - list_->begin();
            last_ = std::lower_bound(list_->begin(), list_->end(), last_) - list_->begin();
        }
    }

    bool next() override {
        while (first_ < last_) {
            index_->scope.job.throwIfCancelled();
            const std::int64_t at = seek_.isDescending ? --last_ : first_++;
            event_ = list_ != nullptr ? (*list_)[static_cast<std::size_t>(at)] : static_cast<EventId>(at);
            if ((list_ != nullptr || isRow()) && (!seek_.cpu || trace_.origin(event_).cpu == *seek_.cpu))
                return true;
            ++index_->passedOver;
        }
        return false;
    }

    Cell cell(std::size_t column) override { return index_->view.cell(matcher_.reader(), event_, column); }
    [[nodiscard]] std::int64_t rowId() const override { return event_; }

private:
    bool isRow() {
        return index_->view.contains(event_) && (!seek_.tid || trace_.events.tid(event_) == *seek_.tid) &&
               matcher_.matches(event_);
    }

    std::shared_ptr<EventIndex> index_;
    const Trace& trace_;
    EventMatcher matcher_;
    RowSeek seek_;
    const std::vector<EventId>* list_ = nullptr;
    /// Places in the list, or else event ids.
    std::int64_t first_ = 0;
    std::int64_t last_ = 0;
    EventId event_ = 0;
};

class RowScan final : public TableScan {
public:
    RowScan(SqlScope& scope, Table table, std::string_view filter)
        : filter_(filter, scope.catalog.trace(), table),
          cursor_(RowCursor::open(scope.catalog.trace(), table, scope.request.window, scope.job)) {}

    void seek(const RowSeek& seek) override { cursor_->seek(seek); }
    bool next() override {
        do
            row_ = cursor_->next();
        while (row_ != nullptr && !filter_.matches(*row_));
        return row_ != nullptr;
    }
    Cell cell(std::size_t column) override { return row_->cells[column]; }
    [[nodiscard]] std::int64_t rowId() const override { return cursor_->rowId(); }

private:
    RowFilter filter_;
    std::unique_ptr<RowCursor> cursor_;
    const TableRow* row_ = nullptr;
};

} // namespace

std::unique_ptr<TableScan> ScanFactory::make() {
    const bool isFiltered = std::ranges::find(scope_.filtered, table_.table) != scope_.filtered.end();
    const std::string_view filter = isFiltered ? std::string_view(scope_.request.filter) : std::string_view();
    if (table_.table != Table::Events)
        return std::make_unique<RowScan>(scope_, table_.table, filter);
    if (!index_)
        index_ = std::make_shared<EventIndex>(scope_, table_.eventName, filter);
    return std::make_unique<EventScan>(index_);
}

} // namespace wakeline
