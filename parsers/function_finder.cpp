#include "parsers/function_finder.h"

#include "model/base/text.h"
#include "parsers/ftrace/kernel.h"
#include "parsers/io/disk_file.h"
#include "parsers/symbols/binary.h"
#include "parsers/unwrap.h"

namespace wakeline {
namespace {

/// Empty if it cannot be read. It may be compressed.
std::string readKernelTable(const std::filesystem::path& path) {
    constexpr std::uint64_t largest = 256 << 20;
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored))
        return {};
    try {
        Job job(1);
        Diagnostics damage;
        const auto file = unwrapArchives(std::make_unique<DiskFile>(path.string()), {}, damage, job);
        return file->size() <= largest ? file->read(0, file->size()) : "";
    } catch (const Error&) {
        return {};
    }
}

class FunctionFinder {
public:
    FunctionFinder(const std::string& folder, const std::string& tracePath) : places_(folder, tracePath) {}

    std::vector<std::string> namesAt(const StackFrame& frame) {
        if (!frame.function.empty())
            return {symbols::demangled(std::string(frame.function))};
        if (frame.isKernel) {
            const ftrace::Kernel* kernel = kernelOf(frame.module != nullptr ? *frame.module : Module());
            const std::string name(kernel != nullptr ? kernel->symbolAt(frame.address) : "");
            return name.empty() ? std::vector<std::string>() : std::vector{symbols::demangled(name)};
        }
        symbols::Binary* binary = frame.module != nullptr ? binaryOf(*frame.module) : nullptr;
        if (binary == nullptr)
            return {};
        const auto address =
            frame.module->hasVirtualAddresses ? frame.address : binary->addressOf(frame.address);
        return address ? binary->namesAt(*address, frame.isReturn) : std::vector<std::string>();
    }

private:
    symbols::Binary* binaryOf(const Module& module) {
        const auto [entry, isNew] = binaries_.try_emplace({module.path, module.buildId});
        if (isNew)
            entry->second = symbols::Binary::of(places_.filesOf(module), symbols::Binary::Use::Stacks);
        return entry->second.get();
    }

    const ftrace::Kernel* kernelOf(const Module& module) {
        const auto [entry, isNew] = kernels_.try_emplace({module.buildId, module.anchorAddress});
        if (isNew)
            entry->second = findKernel(module);
        return entry->second.get();
    }

    /// A table of that very boot if there is one. Each boot puts the kernel elsewhere, so any other is moved.
    [[nodiscard]] std::unique_ptr<ftrace::Kernel> findKernel(const Module& module) const {
        std::unique_ptr<ftrace::Kernel> moved;
        for (const auto& [path, isVouchedFor] : places_.kernelTablesOf(module)) {
            auto table = std::make_unique<ftrace::Kernel>(ftrace::Abi(), readKernelTable(path), "", "");
            if (!table->hasSymbols())
                continue;
            const std::optional<std::uint64_t> anchor =
                module.anchorAddress == 0 ? std::nullopt : table->addressOf(module.anchor);
            if (!anchor || *anchor == module.anchorAddress)
                return table;
            if (isVouchedFor && !moved)
                moved = std::make_unique<ftrace::Kernel>(
                    *table, ftrace::Kernel::EarlierBoot{
                                {}, static_cast<std::int64_t>(*anchor - module.anchorAddress)});
        }
        return moved;
    }

    symbols::SymbolPlaces places_;
    std::map<std::pair<std::string, std::string>, std::unique_ptr<symbols::Binary>> binaries_;
    std::map<std::pair<std::string, std::uint64_t>, std::unique_ptr<ftrace::Kernel>> kernels_;
};

} // namespace

Symbols::Finder makeFunctionFinder(const std::string& folder, const std::string& tracePath) {
    return [finder = std::make_shared<FunctionFinder>(folder, tracePath)](const StackFrame& frame) {
        return finder->namesAt(frame);
    };
}

} // namespace wakeline
