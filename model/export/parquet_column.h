#pragma once

#include "model/base/cell.h"
#include "model/export/thrift_writer.h"
#include "model/source/field_kind.h"

#include <vector>

namespace wakeline {

/// One column of a row group, encoded and compressed. It does not know yet where in the file it will lie.
struct ParquetChunk {
    std::string pages;
    std::size_t dictionarySize = 0;
    std::size_t plainSize = 0;
    std::size_t levelCount = 0;
    ThriftStruct statistics;
};

/// Collects the cells of one column for a row group. Texts go through a dictionary, and integers as deltas.
/// Both are packed in whole bytes, which is quick and which zstd compresses better than single bits.
class ParquetColumn {
public:
    /// `kind` must be known.
    ParquetColumn(std::string name, FieldKind kind) : name_(std::move(name)), kind_(kind) {}

    /// Throws Error if the cell is not of the column's kind.
    void add(const Cell& cell) {
        if (cell.type == Cell::Type::Integer && kind_ == FieldKind::Signed) {
            levels_ += '\1';
            numbers_.push_back(cell.integer);
        } else {
            addOther(cell);
        }
    }
    [[nodiscard]] std::size_t byteCount() const { return dictionary_.size() + 8 * numbers_.size(); }
    /// Leaves the column empty.
    ParquetChunk take();

    /// Its SchemaElements, and how many they are.
    [[nodiscard]] std::pair<std::string, std::size_t> schema() const;
    /// The ColumnChunk of one that is written at `offset`.
    [[nodiscard]] std::string describe(const ParquetChunk& chunk, std::uint64_t offset) const;

private:
    struct Entry {
        std::uint32_t offset = 0;
        std::uint32_t size = 0;
        std::size_t hash = 0;
    };

    [[nodiscard]] bool isList() const { return kind_ >= FieldKind::SignedList; }
    [[nodiscard]] bool isBinary() const { return kind_ == FieldKind::Text || kind_ == FieldKind::Bytes; }
    [[nodiscard]] std::string_view textOf(const Entry& entry) const {
        return {dictionary_.data() + entry.offset, entry.size};
    }
    [[nodiscard]] int physicalType() const;
    [[nodiscard]] int valueEncoding() const;

    void addOther(const Cell& cell);
    void addText(std::string_view text);
    void addList(std::string_view text);
    [[nodiscard]] std::int64_t integerOf(const Cell& cell) const;
    [[nodiscard]] std::string bytesOf(std::string_view text) const;
    [[noreturn]] void refuse(std::string_view value) const;
    void repairDictionary();
    [[nodiscard]] ThriftStruct statistics() const;

    std::string name_;
    FieldKind kind_;
    /// Definition levels: 0 for null, 1 for a value or an empty list, and 2 for an element of a list.
    std::string levels_;
    /// For lists: 0 where a row starts.
    std::string repetitions_;
    /// Integers, the bits of reals, or indexes of `entries_`.
    std::vector<std::int64_t> numbers_;
    /// As Parquet stores it, with each text after its length.
    std::string dictionary_;
    std::vector<Entry> entries_;
    /// A hash table of indexes of `entries_`, counted from 1.
    std::vector<std::uint32_t> slots_;
};

} // namespace wakeline
