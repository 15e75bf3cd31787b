#include "model/export/typing_sink.h"

#include <fcntl.h>

#include <cstring>
#include <filesystem>

namespace wakeline {
namespace {

[[noreturn]] void failToKeepRows() {
    throw Error("Cannot keep the rows in a temporary file: " +
                caseFolded(std::generic_category().message(errno)) + ". TMPDIR chooses its folder.");
}

template <typename Number>
Number takeNative(const char*& at) {
    Number number{};
    std::memcpy(&number, std::exchange(at, at + sizeof number), sizeof number);
    return number;
}

template <typename Number>
void appendNative(std::string& out, Number number) {
    out.append(std::bit_cast<std::array<char, sizeof number>>(number).data(), sizeof number);
}

FieldKind declaredKindOf(const ColumnInfo& column) {
    switch (column.type) {
    case ColumnInfo::Any: return column.kind;
    case ColumnInfo::Number: return FieldKind::Unknown;
    case ColumnInfo::Text: return FieldKind::Text;
    default: return column.type > ColumnInfo::Number ? FieldKind::Real : FieldKind::Signed;
    }
}

} // namespace

void TypingSink::Seen::add(const Cell& cell) {
    constexpr std::int64_t exactInReal = std::int64_t{1} << 53;
    const bool isInteger = cell.type == Cell::Type::Integer;
    text = text || cell.type == Cell::Type::Text;
    real = real || cell.type == Cell::Type::Real;
    number = number || cell.isNumber();
    negative = negative || (isInteger && cell.integer < 0);
    aboveSigned = aboveSigned || cell.type == Cell::Type::Unsigned;
    beyondReal = beyondReal || (isInteger && (cell.integer > exactInReal || cell.integer < -exactInReal));
}

FieldKind TypingSink::Seen::kind(const ColumnInfo& column) const {
    if (text || (!number && !column.isNumeric()) || (aboveSigned && (negative || real)) ||
        (real && beyondReal))
        return FieldKind::Text;
    return real ? FieldKind::Real : aboveSigned ? FieldKind::Unsigned : FieldKind::Signed;
}

void TypingSink::begin(std::span<const ColumnInfo> columns) {
    columns_.assign(columns.begin(), columns.end());
    for (ColumnInfo& column : columns_)
        column.kind = declaredKindOf(column);
    if (std::ranges::count(columns_, FieldKind::Unknown, &ColumnInfo::kind) == 0)
        return typed_->begin(columns_);
    seen_.resize(columns_.size());
    std::error_code ignored;
    const int descriptor =
        open(std::filesystem::temp_directory_path(ignored).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    waiting_.reset(descriptor < 0 ? nullptr : fdopen(descriptor, "w+"));
    if (!waiting_)
        failToKeepRows();
}

void TypingSink::add(std::span<const Cell> cells) {
    constexpr std::size_t blockSize = 1 << 20;
    if (!waiting_)
        return typed_->add(cells);
    for (std::size_t at = 0; at < seen_.size(); ++at) {
        const Cell& cell = cells[at];
        seen_[at].add(cell);
        appendNative(block_, cell.type);
        if (cell.isNumber())
            appendNative(block_, cell.integer);
        appendNative(block_, static_cast<std::uint32_t>(cell.text.size()));
        block_ += cell.text;
    }
    if (block_.size() >= blockSize)
        writeBlock();
}

void TypingSink::writeBlock() {
    if (std::fwrite(block_.data(), 1, block_.size(), waiting_.get()) != block_.size())
        failToKeepRows();
    blockSizes_.push_back(block_.size());
    block_.clear();
}

void TypingSink::replayBlock() {
    std::vector<Cell> cells(columns_.size());
    for (const char* at = block_.data(); at != block_.data() + block_.size(); typed_->add(cells)) {
        for (Cell& cell : cells) {
            cell.type = takeNative<Cell::Type>(at);
            cell.integer = cell.isNumber() ? takeNative<std::int64_t>(at) : 0;
            const auto size = takeNative<std::uint32_t>(at);
            cell.text = {std::exchange(at, at + size), size};
        }
    }
}

void TypingSink::finish() {
    if (waiting_) {
        for (std::size_t at = 0; at < columns_.size(); ++at) {
            if (columns_[at].kind == FieldKind::Unknown)
                columns_[at].kind = seen_[at].kind(columns_[at]);
        }
        typed_->begin(columns_);
        writeBlock();
        if (std::fseek(waiting_.get(), 0, SEEK_SET) != 0)
            failToKeepRows();
        for (const std::size_t size : blockSizes_) {
            job_.throwIfCancelled();
            block_.resize(size);
            if (std::fread(block_.data(), 1, size, waiting_.get()) != size)
                failToKeepRows();
            replayBlock();
        }
    }
    typed_->finish();
}

} // namespace wakeline
