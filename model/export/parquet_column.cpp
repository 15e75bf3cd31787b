#include "model/export/parquet_column.h"

#include "model/base/job.h"
#include "model/base/text.h"
#include "model/base/zstd_frame.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <numeric>
#include <span>

namespace wakeline {
namespace {

// Numbers from parquet.thrift.
enum PhysicalType : std::uint8_t { Int64Type = 2, DoubleType = 5, ByteArrayType = 6 };
enum Encoding : std::uint8_t { Plain = 0, RunLengths = 3, Deltas = 5, DictionaryIndexes = 8 };
enum Repetition : std::uint8_t { Required, Optional, Repeated };
enum Annotation : std::uint8_t { Utf8 = 0, ListGroup = 3, Unsigned64 = 14 };
constexpr int zstdCodec = 6;

template <typename Number>
void appendLittleEndian(std::string& out, std::span<const Number> numbers, std::size_t width) {
    const std::size_t start = out.size();
    out.resize(start + numbers.size() * width + sizeof(std::uint64_t));
    char* at = out.data() + start;
    for (const Number number : numbers) {
        const auto bits = static_cast<std::uint64_t>(number);
        const std::uint64_t bytes =
            std::endian::native == std::endian::little ? bits : __builtin_bswap64(bits);
        std::memcpy(std::exchange(at, at + width), &bytes, sizeof bytes);
    }
    out.resize(start + numbers.size() * width);
}

std::string littleEndian(std::uint64_t number, std::size_t width) {
    std::string out;
    appendLittleEndian<std::uint64_t>(out, {&number, 1}, width);
    return out;
}

std::size_t bytesToHold(std::uint64_t number) {
    return (std::bit_width(number) + 7) / 8;
}

void appendLevels(std::string& out, std::string_view levels) {
    std::string runs;
    for (std::size_t length = 0; !levels.empty(); levels.remove_prefix(length)) {
        length = std::min(levels.size(), levels.find_first_not_of(levels.front()));
        appendVarint(runs, length << 1);
        runs += levels.front();
    }
    out.append(littleEndian(runs.size(), 4)).append(runs);
}

void appendDeltas(std::string& out, std::span<const std::int64_t> numbers) {
    constexpr std::size_t blockSize = 128;
    constexpr std::size_t partSize = 32;
    for (const std::size_t count : {blockSize, blockSize / partSize, numbers.size()})
        appendVarint(out, count);
    appendZigzag(out, numbers.empty() ? 0 : numbers[0]);
    for (std::size_t first = 1; first < numbers.size(); first += blockSize) {
        const std::size_t count = std::min(blockSize, numbers.size() - first);
        std::array<std::uint64_t, blockSize> deltas{};
        std::int64_t least = INT64_MAX;
        for (std::size_t at = 0; at < count; ++at) { // they may wrap around
            deltas[at] = static_cast<std::uint64_t>(numbers[first + at]) -
                         static_cast<std::uint64_t>(numbers[first + at - 1]);
            least = std::min(least, static_cast<std::int64_t>(deltas[at]));
        }
        std::uint64_t allBits = 0;
        for (std::uint64_t& delta : std::span(deltas).first(count))
            allBits |= delta -= static_cast<std::uint64_t>(least);
        appendZigzag(out, least);
        out.append(blockSize / partSize, static_cast<char>(8 * bytesToHold(allBits)));
        appendLittleEndian<std::uint64_t>(out, {deltas.data(), (count + partSize - 1) / partSize * partSize},
                                          bytesToHold(allBits));
    }
}

void appendIndexes(std::string& out, std::span<const std::int64_t> indexes, std::size_t entryCount) {
    const std::size_t width = std::max<std::size_t>(1, bytesToHold(entryCount));
    const std::size_t groups = (indexes.size() + 7) / 8;
    appendVarint(out += static_cast<char>(8 * width), groups << 1 | 1);
    appendLittleEndian(out, indexes, width);
    out.append((8 * groups - indexes.size()) * width, '\0');
}

void addPage(ParquetChunk& chunk, bool isDictionary, const ThriftStruct& details, std::string_view plain) {
    const std::string_view packed = zstdFrameOf(plain, 1);
    const std::string header = ThriftStruct()
                                   .int32(1, isDictionary ? 2 : 0)
                                   .int32(2, std::ssize(plain))
                                   .int32(3, std::ssize(packed))
                                   .child(isDictionary ? 7 : 5, details)
                                   .bytes();
    chunk.pages.append(header).append(packed);
    chunk.plainSize += header.size() + plain.size();
}

} // namespace

int ParquetColumn::physicalType() const {
    return isBinary() ? ByteArrayType : kind_ == FieldKind::Real ? DoubleType : Int64Type;
}

int ParquetColumn::valueEncoding() const {
    return isBinary() ? DictionaryIndexes : kind_ == FieldKind::Real ? Plain : Deltas;
}

void ParquetColumn::refuse(std::string_view value) const {
    throw Error(fmt::format("The column {} has the value {}, which does not fit its type. Export it as CSV.",
                            name_, value));
}

std::int64_t ParquetColumn::integerOf(const Cell& cell) const {
    const Cell number = cell.asNumber();
    const bool fits = kind_ == FieldKind::Unsigned || kind_ == FieldKind::UnsignedList
                          ? number.type == Cell::Type::Unsigned ||
                                (number.type == Cell::Type::Integer && number.integer >= 0)
                          : number.type == Cell::Type::Integer;
    if (!fits)
        refuse(cell.toString());
    return number.integer;
}

std::string ParquetColumn::bytesOf(std::string_view text) const {
    std::string bytes;
    if (text.starts_with('{')) {
        for (text = text.substr(1, text.size() - 2); !text.empty();)
            bytes += static_cast<char>(integerOf(Cell::ofText(takeUntil(text, ','))));
    }
    for (; !text.empty(); text = trimmed(text.substr(2))) {
        const auto byte = parseNumber<std::uint8_t>(text.substr(0, 2), 16);
        if (!byte || text.size() < 2)
            refuse(text);
        bytes += static_cast<char>(*byte);
    }
    return bytes;
}

void ParquetColumn::addOther(const Cell& cell) {
    if (isList())
        return addList(cell.text);
    levels_ += cell.isEmpty() ? '\0' : '\1';
    if (cell.isEmpty())
        return;
    if (kind_ == FieldKind::Text)
        cell.text.empty() ? addText(cell.toString()) : addText(cell.text);
    else if (kind_ == FieldKind::Bytes)
        addText(bytesOf(cell.text));
    else if (kind_ != FieldKind::Real)
        numbers_.push_back(integerOf(cell));
    else if (cell.isNumber())
        numbers_.push_back(std::bit_cast<std::int64_t>(cell.real()));
    else
        refuse(cell.text);
}

void ParquetColumn::addList(std::string_view text) {
    const bool isNull = text.empty() && kind_ != FieldKind::CpuList;
    if (text.starts_with('{'))
        text = text.substr(1, text.size() - 2);
    repetitions_ += '\0';
    if (text.empty())
        levels_ += isNull ? '\0' : '\1';
    while (!text.empty()) {
        std::string_view item = takeUntil(text, ',');
        if (kind_ != FieldKind::CpuList) {
            numbers_.push_back(integerOf(Cell::ofText(item)));
            levels_ += '\2';
            continue;
        }
        const std::int64_t first = integerOf(Cell::ofText(takeUntil(item, '-')));
        const std::int64_t last = item.empty() ? first : integerOf(Cell::ofText(item));
        for (std::int64_t cpu = first; cpu <= last; ++cpu, levels_ += '\2')
            numbers_.push_back(cpu);
    }
    repetitions_.resize(levels_.size(), '\1');
}

void ParquetColumn::addText(std::string_view text) {
    const auto slotFor = [&](std::size_t hash, std::string_view wanted) -> std::uint32_t& {
        for (std::size_t at = hash;; ++at) {
            std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
            if (slot == 0 || (entries_[slot - 1].hash == hash && textOf(entries_[slot - 1]) == wanted))
                return slot;
        }
    };
    if (2 * entries_.size() >= slots_.size()) {
        slots_.assign(std::max<std::size_t>(256, 4 * slots_.size()), 0);
        for (std::uint32_t index = 0; index < entries_.size(); ++index)
            slotFor(entries_[index].hash, textOf(entries_[index])) = index + 1;
    }
    const std::size_t hash = std::hash<std::string_view>()(text);
    std::uint32_t& slot = slotFor(hash, text);
    if (slot == 0) {
        const auto size = static_cast<std::uint32_t>(text.size());
        appendLittleEndian<std::uint32_t>(dictionary_, {&size, 1}, 4);
        entries_.push_back({static_cast<std::uint32_t>(dictionary_.size()), size, hash});
        dictionary_ += text;
        slot = static_cast<std::uint32_t>(entries_.size());
    }
    numbers_.push_back(slot - 1);
}

/// Readers refuse a column of text that is not UTF-8.
void ParquetColumn::repairDictionary() {
    const auto isAscii = [&](const Entry& entry) {
        const std::string_view text = textOf(entry);
        return std::accumulate(text.begin(), text.end(), std::uint8_t{0}, std::bit_or<>()) < 0x80;
    };
    if (std::ranges::all_of(entries_, isAscii))
        return;
    ParquetColumn repaired(name_, kind_);
    for (const Entry& entry : entries_)
        repaired.addText(validUtf8(textOf(entry)));
    for (std::int64_t& index : numbers_)
        index = repaired.numbers_[static_cast<std::size_t>(index)];
    dictionary_ = std::move(repaired.dictionary_);
    entries_ = std::move(repaired.entries_);
}

ThriftStruct ParquetColumn::statistics() const {
    constexpr std::size_t longestText = 256;
    ThriftStruct figures;
    if (isList())
        return figures;
    figures.int64(3, std::ssize(levels_) - std::ssize(numbers_));
    if (numbers_.empty())
        return figures;
    if (isBinary()) {
        const auto [least, most] =
            std::ranges::minmax(entries_, {}, [&](const Entry& one) { return textOf(one); });
        return std::max(least.size, most.size) > longestText
                   ? figures
                   : figures.binary(5, textOf(most)).binary(6, textOf(least));
    }
    const auto asReal = [](std::int64_t bits) { return std::bit_cast<double>(bits); };
    const auto asUnsigned = [](std::int64_t bits) { return static_cast<std::uint64_t>(bits); };
    const bool isReal = kind_ == FieldKind::Real;
    if (isReal && std::ranges::any_of(numbers_, [&](std::int64_t bits) { return std::isnan(asReal(bits)); }))
        return figures;
    const auto [least, most] = isReal                         ? std::ranges::minmax(numbers_, {}, asReal)
                               : kind_ == FieldKind::Unsigned ? std::ranges::minmax(numbers_, {}, asUnsigned)
                                                              : std::ranges::minmax(numbers_);
    return figures.binary(5, littleEndian(asUnsigned(most), 8)).binary(6, littleEndian(asUnsigned(least), 8));
}

ParquetChunk ParquetColumn::take() {
    if (kind_ == FieldKind::Text)
        repairDictionary();
    ParquetChunk chunk{.pages = {}, .levelCount = levels_.size(), .statistics = statistics()};
    std::string page;
    if (isList())
        appendLevels(page, repetitions_);
    appendLevels(page, levels_);
    if (isBinary()) {
        addPage(chunk, true, ThriftStruct().int32(1, std::ssize(entries_)).int32(2, Plain), dictionary_);
        chunk.dictionarySize = chunk.pages.size();
        appendIndexes(page, numbers_, entries_.size());
    } else if (kind_ == FieldKind::Real) {
        appendLittleEndian<std::int64_t>(page, numbers_, 8);
    } else {
        appendDeltas(page, numbers_);
    }
    ThriftStruct details;
    details.int32(1, std::ssize(levels_)).int32(2, valueEncoding()).int32(3, RunLengths).int32(4, RunLengths);
    addPage(chunk, false, details, page);
    for (std::string* bytes : {&levels_, &repetitions_, &dictionary_})
        bytes->clear();
    numbers_.clear();
    entries_.clear();
    std::ranges::fill(slots_, 0);
    return chunk;
}

std::pair<std::string, std::size_t> ParquetColumn::schema() const {
    ThriftStruct leaf;
    leaf.int32(1, physicalType())
        .int32(3, isList() ? Required : Optional)
        .binary(4, isList() ? "element" : name_);
    if (kind_ == FieldKind::Text)
        leaf.int32(6, Utf8);
    else if (kind_ == FieldKind::Unsigned || kind_ == FieldKind::UnsignedList)
        leaf.int32(6, Unsigned64);
    if (!isList())
        return {leaf.bytes(), 1};
    return {ThriftStruct().int32(3, Optional).binary(4, name_).int32(5, 1).int32(6, ListGroup).bytes() +
                ThriftStruct().int32(3, Repeated).binary(4, "list").int32(5, 1).bytes() + leaf.bytes(),
            3};
}

std::string ParquetColumn::describe(const ParquetChunk& chunk, std::uint64_t offset) const {
    const auto signedOf = [](std::uint64_t size) { return static_cast<std::int64_t>(size); };
    std::string encodings;
    for (const int encoding : {int{RunLengths}, valueEncoding()})
        appendZigzag(encodings, encoding);
    if (isBinary())
        appendZigzag(encodings, Plain);
    const std::string path =
        ThriftStruct::encoded(name_) +
        (isList() ? ThriftStruct::encoded("list") + ThriftStruct::encoded("element") : "");
    ThriftStruct details;
    details.int32(1, physicalType())
        .list(2, ThriftStruct::Int32, encodings.size(), encodings)
        .list(3, ThriftStruct::Binary, isList() ? 3 : 1, path)
        .int32(4, zstdCodec)
        .int64(5, signedOf(chunk.levelCount))
        .int64(6, signedOf(chunk.plainSize))
        .int64(7, std::ssize(chunk.pages))
        .int64(9, signedOf(offset + chunk.dictionarySize));
    if (isBinary())
        details.int64(11, signedOf(offset));
    return ThriftStruct().int64(2, 0).child(3, details.child(12, chunk.statistics)).bytes();
}

} // namespace wakeline
