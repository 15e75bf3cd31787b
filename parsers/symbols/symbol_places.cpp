#include "parsers/symbols/symbol_places.h"

#include "model/base/text.h"

#include <algorithm>

namespace wakeline::symbols {
namespace {

namespace fs = std::filesystem;

/// Older perf pads an id to 20 bytes, and cuts a longer one to that.
std::string_view significantPartOf(std::string_view buildId) {
    constexpr std::size_t mostDigits = 40;
    buildId = buildId.substr(0, mostDigits);
    return buildId.substr(0, buildId.find_last_not_of('0') + 1);
}

/// As debuggers and perf file them.
fs::path placeOfId(const fs::path& root, const std::string& buildId) {
    return root / ".build-id" / buildId.substr(0, 2) /
           buildId.substr(std::min<std::size_t>(2, buildId.size()));
}

} // namespace

SymbolPlaces::SymbolPlaces(const std::string& folder, const std::string& tracePath) {
    std::error_code ignored;
    if (!folder.empty())
        named_ = fs::absolute(folder, ignored);
    if (tracePath != "-")
        trace_ = fs::absolute(tracePath, ignored);
    if (const char* cache = std::getenv("PERF_BUILDID_DIR"))
        perfCache_ = cache;
    else if (const char* home = std::getenv("HOME"))
        perfCache_ = fs::path(home) / ".debug";
}

std::vector<std::unique_ptr<ElfFile>> SymbolPlaces::filesOf(const Module& module, const Path& copy) const {
    // It cannot climb out of a folder that it is put under.
    const fs::path recorded = (fs::path("/") / module.path).lexically_normal();
    const bool hasId = !significantPartOf(module.buildId).empty();
    std::vector<fs::path> paths{copy};
    for (const fs::path& folder : {named_, trace_.parent_path()}) {
        if (folder.empty())
            continue;
        paths.push_back(folder / recorded.filename());
        // A trace that lies in / would otherwise vouch for all of this machine.
        if (folder.has_relative_path() || folder == named_)
            paths.push_back(folder / recorded.relative_path());
        if (hasId)
            paths.insert(paths.end(), {(folder / recorded.filename()) += ".debug",
                                       placeOfId(folder, module.buildId) += ".debug"});
    }
    if (hasId) {
        const fs::path cached = placeOfId(perfCache_, module.buildId);
        paths.insert(paths.end(), {cached, cached / "elf", cached / "vdso", cached / "debug", recorded,
                                   placeOfId("/usr/lib/debug", module.buildId) += ".debug"});
    }
    std::vector<std::unique_ptr<ElfFile>> files;
    for (const fs::path& path : paths) {
        std::unique_ptr<ElfFile> file = hasId || files.empty() ? ElfFile::open(path) : nullptr;
        if (file && (!hasId || significantPartOf(file->buildId()) == significantPartOf(module.buildId)))
            files.push_back(std::move(file));
    }
    return files;
}

std::vector<SymbolPlaces::KernelTable> SymbolPlaces::kernelTablesOf(const Module& kernel) const {
    std::vector<KernelTable> tables;
    if (!kernel.buildId.empty())
        tables.push_back({placeOfId(perfCache_, kernel.buildId) / "kallsyms", true});
    const std::string traceName = trace_.filename().string();
    const std::string ownName = traceName.substr(0, traceName.find('.')) + ".kallsyms";
    for (const fs::path& folder : {named_, trace_.parent_path()}) {
        std::vector<std::string> names;
        std::error_code error;
        for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
             entry.increment(error)) {
            std::string name = entry->path().filename().string();
            if (folder == named_ ? contains(name, "kallsyms")
                                 : name == "kallsyms" || name.starts_with(ownName))
                names.push_back(std::move(name));
        }
        std::ranges::sort(
            names, {}, [&](const std::string& name) { return std::pair(!name.starts_with(ownName), name); });
        for (const std::string& name : names)
            tables.push_back({folder / name, folder == named_});
    }
    return tables;
}

} // namespace wakeline::symbols
