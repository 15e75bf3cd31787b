#include "tests/parsers/bundle_writer.h"

namespace wakeline::testing {
namespace {

std::string littleEndian(std::uint64_t value, std::size_t size) {
    std::string out;
    for (std::size_t byte = 0; byte < size; ++byte)
        out += static_cast<char>(value >> (8 * byte));
    return out;
}

} // namespace

std::string BundleWriter::psbBlock(std::optional<std::uint64_t> tsc) {
    std::string out;
    for (int pair = 0; pair < 8; ++pair)
        out += "\x02\x82";
    out += "\x59\x19"; // an MTC, whose payload looks like the start of a TSC
    if (tsc)
        out.append("\x19").append(littleEndian(*tsc, 7));
    return out + "\x02\x23\x06\x06"; // PSBEND, and two branches
}

void BundleWriter::switchRecord(At at, Half half) {
    const Tid process = at.tid >= pid && at.tid < pid + 10 ? pid : at.tid;
    switches(at.cpu) += littleEndian(15, 4) + littleEndian(static_cast<unsigned>(half), 2) +
                        littleEndian(32, 2) + littleEndian(0, 8) + littleEndian(process, 4) +
                        littleEndian(at.tid, 4) + littleEndian(at.time, 8);
}

void BundleWriter::run(std::uint32_t cpu, Tid tid, Timestamp start, Timestamp end) {
    switchRecord({start, cpu, tid}, Half::In);
    switchRecord({end, cpu, tid}, Half::Out);
}

void BundleWriter::lost(std::uint32_t cpu, std::uint64_t count) {
    switches(cpu) += littleEndian(2, 6) + littleEndian(40, 2) + littleEndian(0, 8) + littleEndian(count, 8) +
                     std::string(16, '\0');
}

nlohmann::json BundleWriter::description() const {
    nlohmann::json json = nlohmann::json::parse(R"({
        "type": "intel-pt",
        "cpuInfo": {"vendor": "GenuineIntel", "family": 6, "model": 85, "stepping": 4},
        "processes": [{"pid": 50, "threads": [{"tid": 50}],
                       "modules": [{"systemPath": "/bin/app", "file": "absent", "loadAddress": 4096}]}],
        "tscPerfZeroConversion": {"timeMult": 1073741824, "timeShift": 31}})");
    json["tscPerfZeroConversion"]["timeZero"] = timeZero;
    for (const auto& [cpu, files] : cpus_) {
        json["cpus"].push_back({{"id", cpu},
                                {"iptTrace", std::to_string(cpu) + ".pt"},
                                {"contextSwitchTrace", std::to_string(cpu) + ".switches"}});
    }
    return json;
}

std::map<std::string, std::string> BundleWriter::files() const {
    std::map<std::string, std::string> all;
    for (const auto& [cpu, files] : cpus_) {
        all[std::to_string(cpu) + ".pt"] = files.trace;
        all[std::to_string(cpu) + ".switches"] = files.switches;
    }
    return all;
}

} // namespace wakeline::testing
