#include "tests/tables/query_fixtures.h"

#include "model/sql/sql.h"

#include <fmt/core.h>

#include <random>

namespace wakeline::testing {
namespace {

class SlowReader final : public RecordReader {
public:
    explicit SlowReader(std::unique_ptr<RecordReader> inner) : inner_(std::move(inner)) {}

    void appendText(RecordAddress record, std::string& out) override { inner_->appendText(record, out); }
    std::vector<FieldValue> fields(RecordAddress record) override {
        const std::vector<FieldValue> values = inner_->fields(record);
        return {values.rbegin(), values.rend()};
    }
    std::vector<FieldValue> commonFields(RecordAddress record) override {
        return inner_->commonFields(record);
    }
    std::string message(RecordAddress record) override { return inner_->message(record); }

private:
    std::unique_ptr<RecordReader> inner_;
};

class SlowSource final : public TraceSource {
public:
    explicit SlowSource(std::shared_ptr<const TraceSource> inner) : inner_(std::move(inner)) {}

    const SourceInfo& info() const override { return inner_->info(); }
    std::unique_ptr<ChunkDecoder> makeDecoder(Dictionaries& dictionaries) const override {
        return inner_->makeDecoder(dictionaries);
    }
    std::unique_ptr<RecordReader> makeReader() const override {
        return std::make_unique<SlowReader>(inner_->makeReader());
    }
    std::vector<TypeId> types() const override { return inner_->types(); }
    std::string typeName(TypeId type) const override { return inner_->typeName(type); }
    std::vector<std::string> fieldNames(TypeId type) const override { return inner_->fieldNames(type); }
    bool carriesMessage(TypeId type) const override { return inner_->carriesMessage(type); }

private:
    std::shared_ptr<const TraceSource> inner_;
};

} // namespace

std::shared_ptr<const Trace> withoutQuickFields(std::shared_ptr<const Trace> trace) {
    std::const_pointer_cast<Trace>(trace)->source = std::make_shared<SlowSource>(trace->source);
    return trace;
}

TraceWriter markers(const QStringList& texts) {
    TraceWriter writer;
    Timestamp time = 0;
    for (const QString& text : texts) {
        if (text == "LOSS")
            writer.lose(0, 1);
        else
            writer.marker({time += 10, 0, 1}, text.toStdString());
    }
    return writer;
}

TraceWriter eventfulSchedule(unsigned seed, int steps) {
    constexpr std::uint32_t scheduledCpus = 3;
    TraceWriter writer = busySchedule(seed, scheduledCpus, steps, 200);
    std::mt19937 random(seed);
    Timestamp time = 1'000'000'000;
    for (int step = 0; step < steps / 10; ++step) {
        time += static_cast<Duration>(random() % 2000);
        const At at{time, scheduledCpus, static_cast<Tid>(100 + random() % 12)};
        const auto dice = random() % 10;
        if (dice == 0)
            writer.rename(at, fmt::format("t{}", 100 + random() % 12));
        else if (dice == 1)
            writer.fork(at, static_cast<Tid>(109 + random() % 3));
        else if (dice == 2)
            writer.marker(at, fmt::format("C|100|level|{}", random() % 9));
        else
            writer.marker(at, fmt::format("job: id={} note={}", random() % 9, dice < 6 ? "S" : "t101"));
    }
    return writer;
}

QStringList sqlRows(Opened& opened, const std::string& query, TimeRange range, const std::string& filter) {
    std::string csv;
    CsvSink sink([&](std::string_view bytes) { csv += bytes; });
    writeRows(*openQuery(opened.catalog, {query, range, filter}, opened.job).cursor, sink, opened.job);
    return QString::fromStdString(csv).split("\r\n", Qt::SkipEmptyParts).mid(1);
}

} // namespace wakeline::testing
