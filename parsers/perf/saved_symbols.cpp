#include "parsers/perf/saved_symbols.h"

#include "model/base/text.h"
#include "parsers/common/wire.h"
#include "parsers/io/cursor.h"

namespace wakeline::perf {
namespace {

constexpr std::uint32_t elfFileKind = 2;
constexpr std::uint32_t dexFileKind = 3;
constexpr std::uint32_t symbolMapKind = 4;

std::string readPlainFile(Cursor cursor, SavedSymbols& file) {
    std::string path = cursor.text();
    file.kind = cursor.u32();
    file.codeAddress = cursor.u64();
    for (std::uint32_t left = cursor.u32(); left > 0; --left)
        file.symbols.push_back({cursor.u64(), cursor.u32(), cursor.text()});
    if (file.kind == elfFileKind && cursor.remaining() != 0)
        file.codeOffset = cursor.u64();
    return path;
}

std::string readProtobufFile(std::string_view message, SavedSymbols& file) {
    file.kind = static_cast<std::uint32_t>(numberIn(message, 2));
    file.codeAddress = numberIn(message, 3);
    file.codeOffset = numberIn(bytesIn(message, 6), 1);
    for (Fields fields(message); fields.next();) {
        if (const std::string_view symbol = fields.bytes(); fields.key() == bytesKey(4))
            file.symbols.push_back(
                {numberIn(symbol, 1), numberIn(symbol, 2), std::string(bytesIn(symbol, 3))});
    }
    return std::string(bytesIn(message, 1));
}

} // namespace

std::string_view SavedSymbols::nameAt(std::uint64_t address, std::uint64_t offset,
                                      std::uint64_t distance) const {
    const std::uint64_t place = kind == elfFileKind
                                    ? codeAddress + (codeOffset ? offset - *codeOffset : distance)
                                : kind == dexFileKind ? offset
                                                      : address;
    const auto next = std::ranges::upper_bound(symbols, place, {}, &Symbol::start);
    return next != symbols.begin() && place - next[-1].start < next[-1].size ? next[-1].name
                                                                             : std::string_view();
}

std::map<std::string, SavedSymbols, std::less<>> readSavedSymbols(std::string feature, bool isProtobuf,
                                                                  ByteOrder order) {
    std::map<std::string, SavedSymbols, std::less<>> files;
    try {
        for (Cursor cursor(std::move(feature), order); cursor.remaining() != 0;) {
            SavedSymbols file;
            const std::string path = isProtobuf ? readProtobufFile(cursor.blob32(), file)
                                                : readPlainFile({cursor.blob32(), order}, file);
            // The runtime describes what it compiles in ELF files that hold addresses in memory.
            if (contains(path, "jit_app_cache") || contains(path, "jit_zygote_cache") ||
                contains(path, "/TemporaryFile-"))
                file.kind = symbolMapKind;
            std::ranges::stable_sort(file.symbols, {}, &SavedSymbols::Symbol::start);
            files[path] = std::move(file);
        }
    } catch (const EndOfData&) {
        return files; // the other frames show as addresses, with a note
    }
    return files;
}

} // namespace wakeline::perf
