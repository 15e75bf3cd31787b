#include "parsers/ftrace/kernel.h"

#include "model/base/text.h"

#include <algorithm>

namespace wakeline::ftrace {
namespace {

/// The last symbol has no successor to end it. Beyond this distance, an address is not taken to be in it.
constexpr std::uint64_t lastSymbolReach = 1 << 20;

/// The kernel escapes just these three, and leaves a backslash as it is.
std::string unescapePrintk(std::string_view text) {
    std::string out;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char next = text[at] == '\\' && at + 1 < text.size() ? text[at + 1] : '\0';
        if (next == 'n' || next == 't' || next == '"') {
            out += next == 'n' ? '\n' : next == 't' ? '\t' : '"';
            ++at;
        } else {
            out += text[at];
        }
    }
    return out;
}

} // namespace

Kernel::Kernel(Abi abi, std::string kallsyms, std::string printkFormats, std::string_view release)
    : abi_(abi), kallsyms_(std::move(kallsyms)), printkFormats_(std::move(printkFormats)) {
    const auto major = parseNumber<int>(takeUntil(release, '.'));
    const auto minor = parseNumber<int>(release.substr(0, release.find_first_not_of("0123456789")));
    if (major && minor)
        version_ = {*major, *minor};
}

Kernel::Kernel(const Kernel& present, EarlierBoot boot) : abi_(present.abi_), version_(present.version_) {
    shift_ = -static_cast<std::uint64_t>(boot.distance);
    if (boot.textAddress) {
        const auto address = present.addressOf("_text");
        if (!address)
            return; // no name is better than a wrong one
        shift_ = *boot.textAddress - *address;
    }
    kallsyms_ = present.kallsyms_;
    printkFormats_ = present.printkFormats_;
}

std::optional<bool> Kernel::isAtLeast(int major, int minor) const {
    return version_ ? std::optional(*version_ >= std::pair(major, minor)) : std::nullopt;
}

void Kernel::parseSymbols() const {
    for (std::string_view text = kallsyms_; !text.empty();) {
        std::string_view line = takeUntil(text, '\n');
        const auto address = parseNumber<std::uint64_t>(takeUntil(line, ' '), 16);
        const std::string_view type = takeUntil(line, ' ');
        const std::string_view name = takeUntil(line, '\t');
        if (shift_ && !trimmed(line).empty())
            continue;
        // Addresses are 0 without privilege. Names with $ are Arm mapping symbols, which hide real ones.
        if (address && *address != 0 && type != "A" && type != "a" && !name.empty() && !name.starts_with('$'))
            symbols_.push_back({*address + shift_.value_or(0), name, trimmed(line)});
    }
    std::ranges::stable_sort(symbols_, {}, &Symbol::address);
    // Of several names for one address, the kernel prints the first.
    const auto areAliases = [](const Symbol& one, const Symbol& other) {
        return one.address == other.address;
    };
    symbols_.erase(std::unique(symbols_.begin(), symbols_.end(), areAliases), symbols_.end());
}

const std::vector<Kernel::Symbol>& Kernel::symbols() const {
    std::call_once(symbolsParsed_, [this] { parseSymbols(); });
    return symbols_;
}

const Kernel::Symbol* Kernel::find(std::uint64_t address) const {
    const auto next = std::ranges::upper_bound(symbols(), address, {}, &Symbol::address);
    const bool isCovered = next != symbols_.begin() &&
                           (next != symbols_.end() || address - symbols_.back().address <= lastSymbolReach);
    return isCovered ? &*std::prev(next) : nullptr;
}

std::string_view Kernel::symbolAt(std::uint64_t address) const {
    const Symbol* symbol = find(address);
    return symbol != nullptr ? symbol->name : std::string_view();
}

std::optional<std::uint64_t> Kernel::addressOf(std::string_view symbol) const {
    const std::string_view table = kallsyms_;
    const std::size_t at = table.find(std::string(" ").append(symbol).append("\n"));
    std::string_view line =
        table.substr(at == std::string_view::npos ? table.size() : table.rfind('\n', at) + 1);
    return parseNumber<std::uint64_t>(takeUntil(line, ' '), 16);
}

void Kernel::appendSymbol(std::uint64_t address, SymbolStyle style, std::string& out) const {
    const Symbol* found = find(address);
    if (found == nullptr)
        return appendNumber(out += "0x", address, 16);
    const Symbol& symbol = *found;
    out += symbol.name;
    if (style == SymbolStyle::WithOffset) {
        appendNumber(out += "+0x", address - symbol.address, 16);
        if (found != &symbols_.back())
            appendNumber(out += "/0x", found[1].address - symbol.address, 16);
    }
    if (style != SymbolStyle::Bare && !symbol.module.empty())
        out.append(" ").append(symbol.module);
}

void Kernel::parseStrings() const {
    for (std::string_view text = printkFormats_; !text.empty();) {
        std::string_view line = takeUntil(text, '\n');
        const std::string_view address = trimmed(takeUntil(line, ':'));
        line = trimmed(line);
        if (!address.starts_with("0x") || line.size() < 2 || !line.starts_with('"') || !line.ends_with('"'))
            continue;
        if (const auto value = parseNumber<std::uint64_t>(address.substr(2), 16))
            strings_.emplace(*value + shift_.value_or(0), unescapePrintk(line.substr(1, line.size() - 2)));
    }
}

const std::string* Kernel::stringAt(std::uint64_t address) const {
    std::call_once(stringsParsed_, [this] { parseStrings(); });
    const auto found = strings_.find(address);
    return found == strings_.end() ? nullptr : &found->second;
}

} // namespace wakeline::ftrace
