#include "tests/parsers/perf_writer.h"

#include "tests/parsers/perfetto_writer.h"

#include <fmt/core.h>
#include <zstd.h>

#include <array>
#include <memory>

namespace wakeline::testing {
namespace {

enum PerfAttribute : std::uint8_t {
    SwitchAttribute,
    WakingAttribute,
    ForkAttribute,
    NewTaskAttribute,
    ClockAttribute
};
constexpr std::array attributeNames{"sched:sched_switch", "sched:sched_waking", "sched:sched_process_fork",
                                    "task:task_newtask", "cpu-clock:u"};
constexpr unsigned firstTracepoint = 300;
constexpr std::size_t attributeSize = 128;

std::uint64_t idOf(unsigned attribute, std::uint32_t cpu) {
    return 1000 + attribute * PerfWriter::cpuCount + cpu;
}

std::string padded(std::string bytes, std::size_t alreadyUsed = 0) {
    bytes.resize((bytes.size() + alreadyUsed + 7) / 8 * 8 - alreadyUsed);
    return bytes;
}

std::string commField(Tid tid) {
    std::string name = fmt::format("t{}", tid);
    name.resize(16);
    return name;
}

std::vector<std::string> tracepointFormats() {
    return {formatFile("sched_switch", firstTracepoint + SwitchAttribute,
                       {{"char prev_comm[16]", 16},
                        {"pid_t prev_pid", 4},
                        {"long prev_state", 8},
                        {"char next_comm[16]", 16},
                        {"pid_t next_pid", 4},
                        {"int next_prio", 4}},
                       R"("prev_state=%s%s next_pid=%d", REC->prev_state & 255 ? )"
                       R"(__print_flags(REC->prev_state & 255, "|", {1, "S"}, {2, "D"}) : "R", )"
                       R"(REC->prev_state & 256 ? "+" : "", REC->next_pid)"),
            formatFile("sched_waking", firstTracepoint + WakingAttribute,
                       {{"char comm[16]", 16}, {"pid_t pid", 4}}, R"("comm=%s pid=%d", REC->comm, REC->pid)"),
            formatFile("sched_process_fork", firstTracepoint + ForkAttribute,
                       {{"char child_comm[16]", 16}, {"pid_t child_pid", 4}},
                       R"("child_pid=%d", REC->child_pid)"),
            formatFile("task_newtask", firstTracepoint + NewTaskAttribute,
                       {{"pid_t pid", 4}, {"char comm[16]", 16}, {"unsigned long clone_flags", 8}},
                       R"("pid=%d", REC->pid)")};
}

} // namespace

std::string PerfWriter::number(std::uint64_t value, std::size_t size) const {
    std::string out(size, '\0');
    for (std::size_t byte = 0; byte < size; ++byte)
        out[flavour_.isBigEndian ? size - 1 - byte : byte] = static_cast<char>(value >> (8 * byte));
    return out;
}

std::string PerfWriter::string(const std::string& text) const {
    const std::string bytes = padded(text + '\0');
    return number(bytes.size(), 4) + bytes;
}

std::string PerfWriter::record(unsigned type, unsigned misc, const std::string& body) const {
    return number(type, 4) + number(misc, 2) + number(8 + body.size(), 2) + body;
}

void PerfWriter::sample(At at, unsigned attribute, std::uint64_t ip, const std::string& raw) {
    constexpr std::uint64_t kernelMark = ~std::uint64_t{127};
    constexpr std::uint64_t userMark = ~std::uint64_t{511};
    const std::string id = number(idOf(attribute, at.cpu));
    std::string body = (flavour_.isRich ? "" : id) + number(ip) + task(at.tid) + number(at.time);
    body += flavour_.isRich ? id : "";
    body += flavour_.hasCpu ? number(at.cpu, 4) + number(0, 4) : "";
    body += number(1);
    if (flavour_.isRich) {
        body +=
            number(2) + number(77) + number(5) + id + number(6) + id; // a group of two, with the time enabled
        std::string chain;
        std::uint64_t part = 0;
        for (const std::uint64_t address :
             callChain_.empty() ? std::vector<std::uint64_t>{ip, 0x2000} : callChain_) {
            const std::uint64_t mark = address >> 63 != 0 ? kernelMark : userMark;
            chain += (std::exchange(part, mark) != mark ? number(mark) : "") + number(address);
        }
        body += number(chain.size() / 8) + chain;
    }
    if (attribute != ClockAttribute)
        body += number(padded(raw, 4).size(), 4) + padded(raw, 4);
    buffers_[at.cpu] += record(9, 1, body);
}

void PerfWriter::tracepoint(At at, unsigned attribute, const std::string& fields, unsigned flags) {
    sample(at, attribute, 0x1000,
           number(firstTracepoint + attribute, 2) + number(flags, 1) + '\0' + number(at.tid, 4) + fields);
}

void PerfWriter::sideBand(At at, unsigned type, unsigned misc, const std::string& body) {
    const std::string id = number(at.time == 0 ? 0 : idOf(ClockAttribute, at.cpu));
    const std::string cpu = flavour_.hasCpu ? number(at.cpu, 4) + number(0, 4) : "";
    buffers_[at.cpu] +=
        record(type, misc, body + task(at.tid) + number(at.time) + (flavour_.isRich ? id + cpu : cpu + id));
}

void PerfWriter::switchTo(At at, Tid next, unsigned previousState) {
    previousState = stateBits(previousState, at);
    tracepoint(at, SwitchAttribute,
               commField(at.tid) + number(at.tid, 4) + number(previousState) + commField(next) +
                   number(next, 4) + number(120, 4));
}

void PerfWriter::waking(At at, Tid woken, unsigned flags) {
    tracepoint(at, WakingAttribute, commField(woken) + number(woken, 4), flags);
}

void PerfWriter::processFork(At at, Tid child) {
    tracepoint(at, ForkAttribute, commField(child) + number(child, 4));
}

void PerfWriter::newTask(At at, Tid child, bool isThread) {
    tracepoint(at, NewTaskAttribute, number(child, 4) + commField(child) + number(isThread ? 0x10000 : 0));
}

void PerfWriter::clockSample(At at, std::uint64_t ip) {
    sample(at, ClockAttribute, ip, {});
}

void PerfWriter::switchRecord(At at, Half half, bool isCpuWide) {
    sideBand(at, isCpuWide ? 15 : 14, static_cast<unsigned>(half), isCpuWide ? task(0) : "");
}

void PerfWriter::comm(At at, const std::string& name) {
    sideBand(at, 3, 0, task(at.tid) + padded(name + '\0'));
}

void PerfWriter::exec(At at, const std::string& name) {
    sideBand(at, 3, 0x2000, task(at.tid) + padded(name + '\0'));
}

void PerfWriter::map(At at, std::uint64_t start, std::uint64_t size, std::uint64_t offset,
                     const std::string& path, const std::string& buildId) {
    const std::string identity =
        buildId.empty() ? std::string(24, '\0') : std::string("\x14\0\0\0", 4) + buildId;
    sideBand(at, 10, (path.starts_with('[') ? 1 : 2) | (buildId.empty() ? 0 : 0x4000),
             task(at.tid) + number(start) + number(size) + number(offset) + identity + number(0) +
                 padded(path + '\0'));
}

void PerfWriter::saveSymbols(const std::string& path, const ElfWriter& program, bool isProtobuf) {
    std::string plain =
        path + '\0' + number(2, 4) + number(ElfWriter::codeAddress) + number(program.functions.size(), 4);
    Proto file = Proto()
                     .text(1, path)
                     .number(2, 2)
                     .number(3, ElfWriter::codeAddress)
                     .message(6, Proto().number(1, ElfWriter::codeOffset));
    for (const ElfWriter::Function& one : program.functions) {
        plain += number(ElfWriter::codeAddress + one.offset) + number(one.size, 4) + one.name + '\0';
        file.message(
            4, Proto().number(1, ElfWriter::codeAddress + one.offset).number(2, one.size).text(3, one.name));
    }
    const std::string record = isProtobuf ? file.bytes() : plain + number(ElfWriter::codeOffset);
    savedSymbols_[isProtobuf ? 132 : 128] += number(record.size(), 4) + record;
}

void PerfWriter::fork(At at, Tid child) {
    sideBand(at, 7, 0,
             number(pidOf(child), 4) + number(pidOf(at.tid), 4) + number(child, 4) + number(at.tid, 4) +
                 number(at.time));
}

void PerfWriter::exit(At at) {
    sideBand(at, 4, 0,
             number(pidOf(at.tid), 4) + number(1, 4) + number(at.tid, 4) + number(1, 4) + number(at.time));
}

void PerfWriter::lost(At at, std::uint64_t count) {
    sideBand(at, 2, 0, number(idOf(SwitchAttribute, at.cpu)) + number(count));
}

void PerfWriter::lostTotal(std::uint64_t count) {
    sideBand({}, 13, 0, number(count));
}

void PerfWriter::auxTrace(std::uint32_t cpu, const std::string& data) {
    buffers_[cpu] += record(71, 0, number(data.size()) + std::string(32, '\0')) + data;
}

void PerfWriter::endRound() {
    for (const auto& [cpu, buffer] : buffers_)
        rounds_ += buffer;
    rounds_ += buffers_.empty() ? "" : record(68, 0, {});
    buffers_.clear();
}

std::string PerfWriter::attributeBytes(unsigned attribute) const {
    const bool isTracepoint = attribute != ClockAttribute;
    const std::uint64_t sampleType = 0x107 | (flavour_.isRich ? 0x70 : 0x10000) |
                                     (flavour_.hasCpu ? 0x80 : 0) | (isTracepoint ? 0x400 : 0);
    const std::uint64_t groupWithIdsAndTime = 13;
    const auto flag = [&](unsigned bit) {
        return std::uint64_t{1} << (flavour_.isBigEndian ? 63 - bit : bit);
    };
    const std::uint64_t sampleIdAll = flag(18);
    const std::uint64_t writeBackward = flavour_.isOverwriting ? flag(27) : 0;
    std::string bytes = number(isTracepoint ? 2 : 1, 4) + number(attributeSize, 4) +
                        number(isTracepoint ? firstTracepoint + attribute : 0) + number(1) +
                        number(sampleType) + number(groupWithIdsAndTime) +
                        number(sampleIdAll | writeBackward);
    bytes.resize(attributeSize);
    return bytes;
}

std::string PerfWriter::ids(unsigned attribute) const {
    std::string out;
    for (std::uint32_t cpu = 0; cpu < cpuCount; ++cpu)
        out += number(idOf(attribute, cpu));
    return out;
}

std::string PerfWriter::idIndex() const {
    std::string body = number(attributeNames.size() * cpuCount);
    for (unsigned attribute = 0; attribute < attributeNames.size(); ++attribute) {
        for (std::uint32_t cpu = 0; cpu < cpuCount; ++cpu)
            body += number(idOf(attribute, cpu)) + number(cpu) + number(cpu) + number(~std::uint64_t{0});
    }
    return record(69, 0, body);
}

std::string PerfWriter::tracingData() const {
    using namespace std::string_literals;
    const std::string page = "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n";
    std::string out = "\x17\x08\x44tracing0.6\0"s + number(flavour_.isBigEndian ? 1 : 0, 1) + number(8, 1) +
                      number(4096, 4) + "header_page\0"s + number(page.size()) + page + "header_event\0"s +
                      number(0) + number(0, 4) + number(1, 4) + "sched\0"s;
    const std::vector<std::string> formats = tracepointFormats();
    out += number(formats.size(), 4);
    for (const std::string& format : formats)
        out += number(format.size()) + format;
    return out + number(0, 4) + number(0, 4) + number(0);
}

/// The ids of the attributes, and the formats.
std::string PerfWriter::simpleperfRecords() const {
    std::string pairs;
    for (unsigned attribute = 0; attribute < attributeNames.size(); ++attribute) {
        for (std::uint32_t cpu = 0; cpu < cpuCount; ++cpu)
            pairs += number(attribute) + number(idOf(attribute, cpu));
    }
    std::string out = record(32774, 0, number(pairs.size() / 16) + pairs);
    const std::string formats =
        record(flavour_.simpleperfType, 0, number(tracingData().size(), 4) + padded(tracingData()));
    if (!flavour_.isSplit)
        return out + formats;
    constexpr std::size_t pieceSize = 501;
    for (std::size_t at = 0; at < formats.size(); at += pieceSize)
        out += record(32772, 0, formats.substr(at, pieceSize));
    return out + record(32773, 0, {});
}

std::map<unsigned, std::string> PerfWriter::features() const {
    if (flavour_.simpleperfType != 0) {
        std::string events;
        for (unsigned attribute = 0; attribute < attributeNames.size(); ++attribute)
            events += attribute == ClockAttribute
                          ? fmt::format("{},1,0", attributeNames[attribute])
                          : fmt::format("{},2,{}\n", attributeNames[attribute], firstTracepoint + attribute);
        std::map<unsigned, std::string> all = savedSymbols_;
        all[129] = std::string("event_type_info") + '\0' + events + '\0';
        return all;
    }
    std::string names = number(attributeNames.size(), 4) + number(attributeSize, 4);
    for (unsigned attribute = 0; attribute < attributeNames.size(); ++attribute)
        names += attributeBytes(attribute) + number(cpuCount, 4) + string(attributeNames[attribute]) +
                 ids(attribute);
    std::map<unsigned, std::string> all{{1, tracingData()},
                                        {2, "of no interest"},
                                        {4, string("6.1.0")},
                                        {7, number(cpuCount, 4) + number(cpuCount, 4)},
                                        {12, names}};
    if (flavour_.isDirectory)
        all[24] = number(1);
    return all;
}

/// One frame that is flushed but never ended, in pieces that cut through records.
std::string PerfWriter::compressed(const std::string& plain) const {
    constexpr std::size_t pieceSize = 1001;
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    std::string out;
    for (std::size_t at = 0; at < plain.size(); at += pieceSize) {
        std::string packed(2 * pieceSize, '\0');
        ZSTD_inBuffer from{plain.data() + at, std::min(pieceSize, plain.size() - at), 0};
        ZSTD_outBuffer to{packed.data(), packed.size(), 0};
        ZSTD_compressStream2(context.get(), &to, &from, ZSTD_e_flush);
        packed.resize(to.pos);
        out += flavour_.compressedType == 81 ? record(81, 0, packed)
                                             : record(83, 0, number(packed.size()) + padded(packed));
    }
    return out;
}

std::string PerfWriter::asPipe(const std::string& data) const {
    std::string out = number(16);
    for (unsigned attribute = 0; attribute < attributeNames.size(); ++attribute)
        out += record(64, 0, attributeBytes(attribute) + ids(attribute));
    for (const auto& [feature, content] : features()) {
        out += feature == 1 ? record(66, 0, number(padded(content).size(), 4)) + padded(content)
                            : record(80, 0, number(feature) + content);
    }
    return out + data;
}

std::string PerfWriter::asFile(const std::string& data) const {
    constexpr std::size_t headerSize = 104;
    std::string allIds;
    std::string attributes;
    for (unsigned attribute = 0; attribute < attributeNames.size(); ++attribute) {
        attributes += attributeBytes(attribute) + number(headerSize + allIds.size()) +
                      number(flavour_.simpleperfType != 0 ? 0 : 8 * cpuCount);
        allIds += ids(attribute);
    }
    const std::size_t dataStart = headerSize + allIds.size() + attributes.size();
    const std::map<unsigned, std::string> all = features();
    std::array<std::uint64_t, 4> bitmap{};
    std::string table;
    std::string contents;
    for (const auto& [feature, content] : all) {
        bitmap[feature / 64] |= std::uint64_t{1} << feature % 64;
        table += number(dataStart + data.size() + 16 * all.size() + contents.size()) + number(content.size());
        contents += content;
    }
    return number(headerSize) + number(attributeSize + 16) + number(headerSize + allIds.size()) +
           number(attributes.size()) + number(dataStart) + number(data.size()) + std::string(16, '\0') +
           number(bitmap[0]) + number(bitmap[1]) + number(bitmap[2]) + number(bitmap[3]) + allIds +
           attributes + data + table + contents;
}

std::string PerfWriter::records() {
    endRound();
    return flavour_.compressedType != 0 ? compressed(rounds_) : rounds_;
}

std::string PerfWriter::bytes() {
    const std::string data = (flavour_.hasIdIndex ? idIndex() : "") +
                             (flavour_.simpleperfType != 0 ? simpleperfRecords() : record(82, 0, {})) +
                             records();
    std::string out = flavour_.isBigEndian ? "2ELIFREP" : "PERFILE2";
    return out.append(flavour_.isPipe ? asPipe(data) : asFile(data));
}

} // namespace wakeline::testing
