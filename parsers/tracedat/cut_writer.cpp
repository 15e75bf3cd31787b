#include "parsers/tracedat/cut_writer.h"

#include "parsers/tracedat/cut_pages.h"
#include "parsers/tracedat/metadata.h"

#include <zstd.h>

namespace wakeline::tracedat {
namespace {

class CutFile {
public:
    CutFile(const Layout& layout, ftrace::Abi abi) : layout_(layout) {
        bytes_.append(magic).append(cString("7"));
        bytes_ += {static_cast<char>(abi.order.isBigEndian), static_cast<char>(abi.longSize)};
        bytes_ += number(layout.pageSize, 4) + cString("zstd") + cString(ZSTD_versionString());
        optionsPlace_ = bytes_.size();
        bytes_ += number(0, 8);
    }

    void addMetadata() {
        std::map<std::string, std::pair<std::uint32_t, std::string>> systems;
        for (const ftrace::FormatFile& format : layout_.formats) {
            ++systems[format.system].first;
            systems[format.system].second += blob(format.text, 8);
        }
        const auto own = systems["ftrace"];
        systems.erase("ftrace");
        std::string others = number(systems.size(), 4);
        for (const auto& [name, formats] : systems)
            others += cString(name) + number(formats.first, 4) + formats.second;
        addBlock(OptionId::HeaderInfo, cString("header_page") + blob(layout_.pageHeader, 8) +
                                           cString("header_event") + blob(layout_.eventHeader, 8));
        addBlock(OptionId::FtraceEvents, number(own.first, 4) + own.second);
        addBlock(OptionId::EventFormats, others);
        addBlock(OptionId::Kallsyms, blob(layout_.kallsyms, 4));
        addBlock(OptionId::Printk, blob(layout_.printkFormats, 4));
        addBlock(OptionId::Cmdlines, blob(layout_.savedNames, 8));
        for (const auto& [id, payload] : layout_.lastingOptions) {
            const bool isElsewhere = OptionId{id} == OptionId::TraceClock && payload.empty(); // in version 6
            addOption(OptionId{id},
                      isElsewhere ? cString('[' + layout_.buffers.front().clock + ']') : payload);
        }
    }

    void addBuffer(std::uint32_t index, std::vector<CutPages>& pages) {
        constexpr std::uint64_t alignment = 4096;
        const Buffer& buffer = layout_.buffers[index];
        const std::size_t section = addSection(OptionId::Buffer, true, {});
        const std::size_t body = bytes_.size();
        std::string cpus;
        std::uint32_t count = 0;
        for (CutPages& cpu : pages) {
            if (cpu.origin.buffer != index)
                continue;
            bytes_.resize((bytes_.size() + alignment - 1) / alignment * alignment);
            cpus += number(cpu.origin.cpu, 4) + number(bytes_.size(), 8) + number(cpu.stored.size(), 8);
            bytes_ += std::exchange(cpu.stored, {});
            ++count;
        }
        bytes_.replace(body - 8, 8, number(bytes_.size() - body, 8));
        addOption(OptionId::Buffer, number(section, 8) + cString(buffer.name) + cString(buffer.clock) +
                                        number(buffer.pageSize, 4) + number(count, 4) + cpus);
    }

    void addOption(OptionId id, std::string_view payload) {
        options_ += number(static_cast<std::uint16_t>(id), 2) + blob(payload, 4);
    }

    const std::string& finish() {
        addOption(OptionId::Done, number(0, 8));
        bytes_.replace(optionsPlace_, 8, number(bytes_.size(), 8));
        addSection(OptionId::Done, false, options_);
        addSection(OptionId::Strings, false, cString("cut")); // the description of every section
        return bytes_;
    }

private:
    static std::string cString(std::string_view text) { return std::string(text) + '\0'; }
    [[nodiscard]] std::string number(std::uint64_t value, std::size_t size) const {
        return layout_.order.bytesOf(value, size);
    }
    [[nodiscard]] std::string blob(std::string_view text, std::size_t sizeOfLength) const {
        return number(text.size(), sizeOfLength).append(text);
    }

    /// Returns its offset.
    std::size_t addSection(OptionId id, bool isCompressed, std::string_view body) {
        const std::size_t offset = bytes_.size();
        bytes_ += number(static_cast<std::uint16_t>(id), 2) + number(isCompressed ? 1 : 0, 2) + number(0, 4) +
                  blob(body, 8);
        return offset;
    }
    void addBlock(OptionId id, std::string_view plain) {
        addOption(id, number(addSection(id, true, packedBlock(plain, layout_.order)), 8));
    }

    const Layout& layout_;
    std::string bytes_;
    std::string options_;
    std::size_t optionsPlace_ = 0;
};

} // namespace

void writeCut(const Recording& recording, const Cut& cut, Job& job) {
    const Layout layout = Layout::read(*recording.file);
    std::vector<CutPages> pages = pagesOfCut(recording, layout, cut, job);
    CutFile file(layout, recording.pageFormat.abi());
    file.addMetadata();
    file.addOption(OptionId::CpuCount, layout.order.bytesOf(recording.info.cpuCount, 4));
    // trace-cmd takes any text for statistics, and would warn of an option that it does not know.
    file.addOption(OptionId::CpuStat, cut.notes(job) + '\0');
    for (std::uint32_t buffer = 0; buffer < layout.buffers.size(); ++buffer)
        file.addBuffer(buffer, pages);
    cut.write(file.finish());
}

} // namespace wakeline::tracedat
