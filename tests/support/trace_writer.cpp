#include "tests/support/trace_writer.h"

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

namespace wakeline::testing {
namespace {

enum Type : std::uint16_t { Print = 5, Switch = 300, Waking, Wakeup, NewTask, Fork, Rename, Exit };

constexpr std::size_t pagesPerChunk = 10;
constexpr Timestamp deltaLimit = Timestamp{1} << 27;

std::string withNul(const std::string& text) {
    return text + '\0';
}

std::vector<std::string> schedulerFormats(std::size_t longSize) {
    const auto wake = [](const std::string& name, unsigned id) {
        return formatFile(name, id, {{"char comm[16]", 16}, {"pid_t pid", 4}},
                          R"("comm=%s pid=%d", REC->comm, REC->pid)");
    };
    return {
        formatFile(
            "sched_switch", Switch,
            {{"char prev_comm[16]", 16},
             {"pid_t prev_pid", 4},
             {"long prev_state", longSize},
             {"char next_comm[16]", 16},
             {"pid_t next_pid", 4},
             {"int next_prio", 4}},
            R"("prev_pid=%d prev_state=%s%s ==> next_comm=%s next_pid=%d", REC->prev_pid, REC->prev_state & 255 ? )"
            R"(__print_flags(REC->prev_state & 255, "|", {1, "S"}, {2, "D"}, {32, "Z"}) : "R", )"
            R"(REC->prev_state & 256 ? "+" : "", REC->next_comm, REC->next_pid)"),
        wake("sched_waking", Waking),
        wake("sched_wakeup", Wakeup),
        wake("sched_process_exit", Exit),
        formatFile("task_newtask", NewTask,
                   {{"pid_t pid", 4}, {"char comm[16]", 16}, {"unsigned long clone_flags", longSize}},
                   R"("pid=%d", REC->pid)"),
        formatFile("sched_process_fork", Fork, {{"char child_comm[16]", 16}, {"pid_t child_pid", 4}},
                   R"("child_pid=%d", REC->child_pid)"),
        formatFile("task_rename", Rename, {{"char oldcomm[16]", 16}, {"char newcomm[16]", 16}},
                   R"("newcomm=%s", REC->newcomm)")};
}

} // namespace

std::string formatFile(const std::string& name, unsigned id,
                       const std::vector<std::pair<std::string, std::size_t>>& fields,
                       const std::string& printFormat) {
    std::vector<std::pair<std::string, std::size_t>> all{{"unsigned short common_type", 2},
                                                         {"unsigned char common_flags", 1},
                                                         {"unsigned char common_preempt_count", 1},
                                                         {"int common_pid", 4}};
    all.insert(all.end(), fields.begin(), fields.end());
    std::string text = fmt::format("name: {}\nID: {}\nformat:\n", name, id);
    std::size_t offset = 0;
    for (const auto& [declaration, size] : all) {
        text += fmt::format("\tfield:{};\toffset:{};\tsize:{};\tsigned:{:d};\n", declaration, offset, size,
                            !declaration.starts_with('u'));
        offset += size;
    }
    return text + "\nprint fmt: " + printFormat + "\n";
}

TraceWriter::TraceWriter(Flavour flavour) : flavour_(std::move(flavour)), buffers_{{"", "local", {}}} {}

std::string TraceWriter::number(std::uint64_t value, std::size_t size) const {
    std::string out(size, '\0');
    for (std::size_t byte = 0; byte < size; ++byte)
        out[flavour_.isBigEndian ? size - 1 - byte : byte] = static_cast<char>(value >> (8 * byte));
    return out;
}

std::string TraceWriter::recordHeader(unsigned type, std::uint64_t delta) const {
    return number(flavour_.isBigEndian ? std::uint64_t{type} << 27 | delta : delta << 5 | type, 4);
}

std::string TraceWriter::comm(Tid tid) const {
    std::string name = names_.contains(tid) ? names_.at(tid) : fmt::format("t{}", tid);
    name.resize(16);
    return name;
}

void TraceWriter::useBuffer(const std::string& name, const std::string& clock) {
    current_ = static_cast<std::size_t>(std::ranges::find(buffers_, name, &Buffer::name) - buffers_.begin());
    if (current_ == buffers_.size())
        buffers_.push_back({name, clock, {}});
    buffers_[current_].clock = clock;
}

void TraceWriter::switchTo(At at, Tid next, unsigned previousState) {
    previousState = stateBits(previousState, at);
    event(at, Switch,
          comm(at.tid) + number(at.tid, 4) + number(previousState, flavour_.longSize) + comm(next) +
              number(next, 4) + number(120, 4));
}

void TraceWriter::waking(At at, Tid woken, unsigned flags) {
    event(at, Waking, comm(woken) + number(woken, 4), flags);
}

void TraceWriter::wakeup(At at, Tid woken, unsigned flags) {
    event(at, Wakeup, comm(woken) + number(woken, 4), flags);
}

void TraceWriter::marker(At at, const std::string& text) {
    event(at, Print, number(markerAddress, flavour_.longSize) + withNul(text + '\n'));
}

void TraceWriter::newTask(At at, Tid child, bool isThread) {
    event(at, NewTask, number(child, 4) + comm(child) + number(isThread ? 0x10000 : 0, flavour_.longSize));
}

void TraceWriter::fork(At at, Tid child) {
    event(at, Fork, comm(child) + number(child, 4));
}

void TraceWriter::rename(At at, const std::string& name) {
    const std::string before = comm(at.tid);
    setName(at.tid, name);
    event(at, Rename, before + comm(at.tid));
}

void TraceWriter::exit(At at) {
    event(at, Exit, comm(at.tid) + number(at.tid, 4));
}

void TraceWriter::event(At at, unsigned type, const std::string& fields, unsigned flags) {
    std::string payload = number(type, 2) + number(flags, 1) + '\0' + number(at.tid, 4) + fields;
    payload.resize((payload.size() + 3) / 4 * 4);
    CpuPages& cpu = buffers_[current_].cpus[at.cpu];
    constexpr std::size_t overhead =
        48; // the page's header, a time extend, the record's header and a lost count
    if (cpu.pages.empty() ||
        cpu.pages.back().records.size() + payload.size() + overhead > flavour_.pageSize ||
        (!cpu.pages.back().records.empty() && (at.time < cpu.now || at.time - cpu.now >= deltaLimit << 32)))
        cpu.pages.emplace_back();
    Page& page = cpu.pages.back();
    if (page.records.empty())
        page.start = cpu.now = at.time;
    Duration delta = at.time - std::exchange(cpu.now, at.time);
    if (delta >= deltaLimit) {
        page.records += recordHeader(30, delta % deltaLimit) + number(delta / deltaLimit, 4);
        delta = 0;
    }
    page.records += payload.size() <= 112 ? recordHeader(static_cast<unsigned>(payload.size() / 4), delta)
                                          : recordHeader(0, delta) + number(payload.size() + 4, 4);
    page.records += payload;
}

void TraceWriter::lose(std::uint32_t cpu, std::uint64_t count) {
    buffers_[current_].cpus[cpu].pages.push_back({0, {}, true, count});
}

void TraceWriter::rawRecord(std::uint32_t cpu, Timestamp time, const std::string& bytes) {
    std::vector<Page>& pages = buffers_[current_].cpus[cpu].pages;
    if (pages.empty())
        pages.push_back({time, {}, false, 0});
    pages.back().records += bytes;
}

std::string TraceWriter::blob(const std::string& data, std::size_t lengthSize) const {
    return number(data.size(), lengthSize) + data;
}

std::string TraceWriter::packed(const std::string& plain) const {
    std::string out(plain.size() * 2 + 128, '\0');
    uLongf size = out.size();
    if (flavour_.compression == "zstd")
        size = ZSTD_compress(out.data(), out.size(), plain.data(), plain.size(), 1);
    else
        compress(reinterpret_cast<Bytef*>(out.data()), &size, reinterpret_cast<const Bytef*>(plain.data()),
                 plain.size());
    return number(size, 4) + number(plain.size(), 4) + out.substr(0, size);
}

std::string TraceWriter::pageBytes(const Page& page) const {
    // The kernel sets bit 31 through an int, which fills the upper half of a 64-bit word.
    const std::uint64_t commit =
        page.records.size() | (page.followsLoss ? 0xffffffff80000000 : 0) | (page.lost != 0 ? 1U << 30 : 0);
    std::string out = number(page.start, 8) + number(commit, flavour_.longSize) + page.records;
    if (page.lost != 0)
        out += number(page.lost, flavour_.longSize);
    out.resize(flavour_.pageSize, '\x5a'); // stale bytes, which a reader must ignore
    return out;
}

std::string TraceWriter::cpuData(const CpuPages& cpu) const {
    const bool isCompressed = flavour_.compression != "none";
    std::string out = isCompressed ? number((cpu.pages.size() + pagesPerChunk - 1) / pagesPerChunk, 4) : "";
    for (std::size_t first = 0; first < cpu.pages.size(); first += pagesPerChunk) {
        std::string chunk;
        for (std::size_t page = first; page < std::min(cpu.pages.size(), first + pagesPerChunk); ++page)
            chunk += pageBytes(cpu.pages[page]);
        out += isCompressed ? packed(chunk) : chunk;
    }
    return out;
}

std::vector<std::string> TraceWriter::metadataBlocks() const {
    const std::size_t longSize = flavour_.longSize;
    const std::string headerPage = fmt::format("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                                               "\tfield: local_t commit;\toffset:8;\tsize:{};\tsigned:1;\n"
                                               "\tfield: char data;\toffset:{};\tsize:{};\tsigned:1;\n",
                                               longSize, 8 + longSize, flavour_.pageSize - 8 - longSize);
    const std::string print = formatFile("print", Print, {{"unsigned long ip", longSize}, {"char buf[]", 0}},
                                         R"("%ps: %s", (void *)REC->ip, REC->buf)");
    std::vector<std::string> formats = schedulerFormats(longSize);
    formats.insert(formats.end(), moreFormats_.begin(), moreFormats_.end());
    std::string systems = number(1, 4) + withNul("sched") + number(formats.size(), 4);
    for (const std::string& format : formats)
        systems += blob(format, 8);
    return {withNul("header_page") + blob(headerPage, 8) + withNul("header_event") + blob("", 8),
            number(1, 4) + blob(print, 8),
            systems,
            blob(symbols_, 4),
            blob("", 4),
            blob("777 saved name\n", 8)};
}

std::uint32_t TraceWriter::cpuCount() const {
    std::uint32_t count = 1;
    for (const Buffer& buffer : buffers_)
        count = std::max(count, buffer.cpus.empty() ? 0 : buffer.cpus.rbegin()->first + 1);
    return count;
}

void TraceWriter::padToPage(std::string& file) const {
    file.resize((file.size() + flavour_.pageSize - 1) / flavour_.pageSize * flavour_.pageSize);
}

void TraceWriter::appendVersion6(std::string& file) const {
    for (const std::string& block : metadataBlocks())
        file += block;
    file += number(cpuCount(), 4) + withNul("options  ") + number(4, 2) + blob("", 4);
    for (const auto& [id, payload] : options_)
        file += number(id, 2) + blob(payload, 4);
    std::vector<std::size_t> links{0};
    for (std::size_t index = 1; index < buffers_.size(); ++index) {
        links.push_back(file.size() + 6);
        file += number(3, 2) + blob(number(0, 8) + withNul(buffers_[index].name), 4);
    }
    file += number(0, 2);

    for (std::size_t index = 0; index < buffers_.size(); ++index) {
        if (index != 0)
            file.replace(links[index], 8, number(file.size(), 8));
        file += withNul("flyrecord");
        const std::size_t table = file.size();
        file += std::string(std::size_t{16} * cpuCount(), '\0') +
                blob(fmt::format("[{}]", buffers_[index].clock), 8);
        for (const auto& [cpu, pages] : buffers_[index].cpus) {
            padToPage(file);
            const std::string data = cpuData(pages);
            file.replace(table + std::size_t{16} * cpu, 16, number(file.size(), 8) + number(data.size(), 8));
            file += data;
        }
    }
}

void TraceWriter::appendVersion7(std::string& file) const {
    const bool isCompressed = flavour_.compression != "none";
    const auto sectionHeader = [&](unsigned id, bool compressed) {
        return number(id, 2) + number(compressed ? 1 : 0, 2) + number(0, 4);
    };
    const auto option = [&](unsigned id, const std::string& payload) {
        return number(id, 2) + blob(payload, 4);
    };
    file += withNul(flavour_.compression) + withNul("") + number(0, 8);
    std::size_t link = file.size() - 8;
    const auto appendOptions = [&](const std::string& options) {
        file.replace(link, 8, number(file.size(), 8));
        file += sectionHeader(0, false) + blob(options + option(0, number(0, 8)), 8);
        link = file.size() - 8;
    };

    std::string options = option(8, number(cpuCount(), 4));
    unsigned blockId = 16;
    for (const std::string& block : metadataBlocks()) {
        options += option(blockId, number(file.size(), 8));
        file += sectionHeader(blockId++, isCompressed) + blob(isCompressed ? packed(block) : block, 8);
    }
    for (const auto& [id, payload] : options_)
        options += option(id, payload);
    appendOptions(options);

    for (const Buffer& buffer : buffers_) {
        const std::size_t section = file.size();
        file += sectionHeader(3, isCompressed) + number(0, 8);
        std::string table = number(section, 8) + withNul(buffer.name) + withNul(buffer.clock) +
                            number(flavour_.pageSize, 4) + number(buffer.cpus.size(), 4);
        for (const auto& [cpu, pages] : buffer.cpus) {
            padToPage(file);
            const std::string data = cpuData(pages);
            // As trace-cmd before 3.2 does, leave the count of chunks out of the size.
            table +=
                number(cpu, 4) + number(file.size(), 8) + number(data.size() - (isCompressed ? 4 : 0), 8);
            file += data;
        }
        file.replace(section + 8, 8, number(file.size() - section - 16, 8));
        appendOptions(option(3, table));
    }
}

std::string TraceWriter::bytes() const {
    std::string file = withNul(fmt::format("\x17\x08\x44tracing{}", flavour_.version));
    file += number(flavour_.isBigEndian ? 1 : 0, 1) + number(4, 1) + number(flavour_.pageSize, 4);
    flavour_.version == 6 ? appendVersion6(file) : appendVersion7(file);
    return file;
}

} // namespace wakeline::testing
