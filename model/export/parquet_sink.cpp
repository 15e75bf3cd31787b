#include "model/export/parquet_sink.h"

#include "model/export/parquet_column.h"
#include "model/export/typing_sink.h"

#include <set>

namespace wakeline {
namespace {

constexpr std::string_view parquetMagic = "PAR1";

/// Turns rows into row groups, and keeps those until they are taken.
class RowGroups : public RowSink {
public:
    struct Group {
        std::int64_t rows = 0;
        std::vector<ParquetChunk> chunks = {};
    };

    void begin(std::span<const ColumnInfo> infos) override {
        // A query may name two columns alike, which readers refuse. Some do not tell cases apart.
        std::set<std::string> taken;
        for (const ColumnInfo& info : infos) {
            std::string name = validUtf8(info.name);
            for (int count = 1; name.empty() || !taken.insert(caseFolded(name)).second; ++count)
                name = validUtf8(info.name) + '_' + std::to_string(count);
            columns.emplace_back(name, info.kind);
        }
    }
    void add(std::span<const Cell> cells) override {
        constexpr std::int64_t mostRows = 1 << 17;
        constexpr std::size_t mostBytes = 32 << 20;
        std::size_t bytes = 0;
        for (std::size_t at = 0; at < columns.size(); ++at) {
            columns[at].add(cells[at]);
            bytes += columns[at].byteCount();
        }
        if (++rows_ == mostRows || bytes >= mostBytes)
            RowGroups::finish();
    }
    void finish() override {
        if (rows_ == 0)
            return;
        done.push_back({std::exchange(rows_, 0)});
        for (ParquetColumn& column : columns)
            done.back().chunks.push_back(column.take());
    }

    std::vector<ParquetColumn> columns;
    std::vector<Group> done;

private:
    std::int64_t rows_ = 0;
};

/// Every column must have its kind.
class ParquetSink final : public RowSink {
public:
    ParquetSink(ByteSink bytes, ParquetMetadata metadata)
        : bytes_(std::move(bytes)), metadata_(std::move(metadata)) {}

    void begin(std::span<const ColumnInfo> columns) override {
        infos_.assign(columns.begin(), columns.end());
        own_.begin(columns);
        write(parquetMagic);
    }
    void add(std::span<const Cell> cells) override {
        own_.add(cells);
        writeGroups(own_);
    }
    [[nodiscard]] std::unique_ptr<RowSink> makeBatch() const override {
        auto batch = std::make_unique<RowGroups>();
        batch->begin(infos_);
        return batch;
    }
    void addBatch(RowSink& batch) override {
        own_.finish();
        writeGroups(own_);
        writeGroups(static_cast<RowGroups&>(batch));
    }
    void finish() override {
        addBatch(own_);
        std::string end = footer();
        const std::size_t size = end.size();
        for (const int shift : {0, 8, 16, 24})
            end += static_cast<char>(size >> shift);
        write(end.append(parquetMagic));
    }

private:
    void write(std::string_view bytes) {
        bytes_(bytes);
        offset_ += bytes.size();
    }

    void writeGroups(RowGroups& groups) {
        for (const RowGroups::Group& group : groups.done) {
            std::string chunks;
            std::size_t plainSize = 0;
            for (std::size_t at = 0; at < group.chunks.size(); ++at) {
                chunks += own_.columns[at].describe(group.chunks[at], offset_);
                plainSize += group.chunks[at].plainSize;
                write(group.chunks[at].pages);
            }
            groups_ += ThriftStruct()
                           .list(1, ThriftStruct::Struct, group.chunks.size(), chunks)
                           .int64(2, static_cast<std::int64_t>(plainSize))
                           .int64(3, group.rows)
                           .bytes();
            ++groupCount_;
            rows_ += group.rows;
        }
        groups.done.clear();
    }

    [[nodiscard]] std::string footer() const {
        std::string schema = ThriftStruct().binary(4, "schema").int32(5, std::ssize(infos_)).bytes();
        std::size_t schemaSize = 1;
        std::string orders;
        for (const ParquetColumn& column : own_.columns) {
            const auto [elements, count] = column.schema();
            schema += elements;
            schemaSize += count;
            orders += ThriftStruct().child(1, {}).bytes(); // statistics are in the order of the column's type
        }
        std::string pairs;
        for (const auto& [key, value] : metadata_)
            pairs += ThriftStruct().binary(1, key).binary(2, validUtf8(value)).bytes();
        return ThriftStruct()
            .int32(1, 1)
            .list(2, ThriftStruct::Struct, schemaSize, schema)
            .int64(3, rows_)
            .list(4, ThriftStruct::Struct, groupCount_, groups_)
            .list(5, ThriftStruct::Struct, metadata_.size(), pairs)
            .binary(6, "wakeline version 1")
            .list(7, ThriftStruct::Struct, infos_.size(), orders)
            .bytes();
    }

    ByteSink bytes_;
    ParquetMetadata metadata_;
    std::vector<ColumnInfo> infos_;
    RowGroups own_;
    std::uint64_t offset_ = 0;
    /// The descriptions of the row groups that are written.
    std::string groups_;
    std::size_t groupCount_ = 0;
    std::int64_t rows_ = 0;
};

} // namespace

std::unique_ptr<RowSink> makeParquetSink(ByteSink bytes, ParquetMetadata metadata, const Job& job) {
    return std::make_unique<TypingSink>(std::make_unique<ParquetSink>(std::move(bytes), std::move(metadata)),
                                        job);
}

} // namespace wakeline
