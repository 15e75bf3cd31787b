#include "parsers/lldb/description.h"

#include "model/base/job.h"
#include "model/base/text.h"
#include "parsers/lldb/json_outline.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <bitset>

namespace wakeline::lldb {
namespace {

using Json = nlohmann::json;

/// A value with its path, for messages.
class Node {
public:
    Node(const Json& value, std::string path) : value_(&value), path_(std::move(path)) {}

    [[noreturn]] void fail(std::string_view reason) const {
        throw Error(fmt::format("the LLDB bundle's description is wrong: {} at {}", reason, path_));
    }

    /// The first of the keys that is there and not null. The present name comes first, then older ones.
    [[nodiscard]] std::optional<Node> find(std::initializer_list<const char*> keys) const {
        if (!value_->is_object())
            fail("expected object");
        for (const char* key : keys) {
            if (const auto found = value_->find(key); found != value_->end() && !found->is_null())
                return Node(*found, fmt::format("{}.{}", path_, key));
        }
        return std::nullopt;
    }
    [[nodiscard]] Node get(std::initializer_list<const char*> keys, std::string_view why = {}) const {
        const std::optional<Node> found = find(keys);
        if (!found)
            Node(*value_, fmt::format("{}.{}", path_, *keys.begin()))
                .fail(why.empty() ? "missing value" : fmt::format("missing value ({})", why));
        return *found;
    }
    template <typename Read>
    [[nodiscard]] auto each(Read read) const {
        if (!value_->is_array())
            fail("expected array");
        std::vector<decltype(read(*this))> results;
        for (const Json& element : *value_)
            results.push_back(read(Node(element, fmt::format("{}[{}]", path_, results.size()))));
        return results;
    }

    [[nodiscard]] std::string text() const {
        if (!value_->is_string())
            fail("expected string");
        return value_->get<std::string>();
    }
    [[nodiscard]] NamedFile file() const { return {text(), path_}; }
    [[nodiscard]] std::uint64_t number(std::uint64_t least = 0,
                                       std::uint64_t most = ~std::uint64_t{0}) const {
        if (!value_->is_number_unsigned())
            fail("expected uint64_t");
        const auto value = value_->get<std::uint64_t>();
        if (value < least || value > most)
            fail(fmt::format("expected a number from {} to {}", least, most));
        return value;
    }
    [[nodiscard]] Tid tid() const { return static_cast<Tid>(number(0, std::numeric_limits<Tid>::max())); }
    /// Also as a string, for writers whose JSON has only doubles. As in LLDB, a leading 0 means octal.
    [[nodiscard]] std::uint64_t bigNumber() const {
        if (!value_->is_string())
            return number();
        const std::string digits = text();
        const bool isHex = digits.starts_with("0x") || digits.starts_with("0X");
        const auto value = isHex ? parseNumber<std::uint64_t>(std::string_view(digits).substr(2), 16)
                                 : parseNumber<std::uint64_t>(digits, digits.starts_with('0') ? 8 : 10);
        if (!value)
            fail("invalid number or string number");
        return *value;
    }

private:
    const Json* value_;
    std::string path_;
};

Json parseJson(const InputFile& file) {
    if (file.size() > Description::largestSize)
        throw Error("the LLDB bundle's description is larger than the limit of 64 MiB");
    const std::string text = file.read(0, file.size());
    if (JsonOutline::of(text).depth > Description::deepestNesting)
        throw Error("the LLDB bundle's description is nested deeper than the limit of 64 levels");
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        constexpr std::size_t longestCause = 200;
        std::string_view cause = error.what();
        takeUntil(cause, ' '); // the library's number for the error
        throw Error(fmt::format("the LLDB bundle's description is not valid JSON: {}",
                                validUtf8(cause.substr(0, longestCause))));
    }
}

Description::Processor readProcessor(const Node& node) {
    return {node.get({"vendor"}).text(), node.get({"family"}).number(), node.get({"model"}).number(),
            node.get({"stepping"}).number()};
}

Description::Thread readThread(const Node& node) {
    const Tid tid = node.get({"tid"}).tid();
    const std::optional<Node> trace = node.find({"iptTrace", "traceBuffer", "traceFile"});
    return {tid, trace ? std::optional(trace->file()) : std::nullopt};
}

Description::Module readModule(const Node& node) {
    constexpr std::size_t checksumDigits = 8;
    Description::Module module{node.get({"systemPath"}).text(), node.get({"loadAddress"}).bigNumber()};
    if (const std::optional<Node> copy = node.find({"file"}))
        module.copy = copy->text();
    if (const std::optional<Node> uuid = node.find({"uuid"}))
        module.buildId = caseFolded(uuid->text());
    std::erase_if(module.buildId, [](char c) { return !isDigit(c) && (c < 'a' || c > 'f'); });
    if (module.buildId.size() <= checksumDigits) // what LLDB makes up for a file with no build id
        module.buildId.clear();
    return module;
}

Description::Process readProcess(const Node& node) {
    Description::Process process;
    process.pid = node.get({"pid"}).tid();
    process.threads = node.get({"threads"}).each(readThread);
    process.modules = node.get({"modules"}).each(readModule);
    return process;
}

std::vector<Description::Cpu> readCpus(const Node& list) {
    std::bitset<maxCpus> seen;
    std::vector<Description::Cpu> cpus = list.each([&](const Node& node) {
        const Node id = node.get({"id", "coreId"});
        Description::Cpu cpu;
        cpu.id = static_cast<std::uint32_t>(id.number(0, maxCpus - 1));
        if (seen[cpu.id])
            id.fail("repeated CPU");
        seen[cpu.id] = true;
        cpu.trace = node.get({"iptTrace", "traceBuffer"}).file();
        cpu.switches = node.get({"contextSwitchTrace"}).file();
        return cpu;
    });
    std::ranges::sort(cpus, {}, &Description::Cpu::id);
    return cpus;
}

TscConversion readConversion(const Node& node) {
    return {node.get({"timeMult"}).number(1, std::numeric_limits<std::uint32_t>::max()),
            static_cast<unsigned>(node.get({"timeShift"}).number(0, 63)), node.get({"timeZero"}).bigNumber()};
}

Description::Module readKernel(const Node& node) {
    constexpr std::uint64_t usualAddress = 0xffffffff81000000;
    const std::optional<Node> address = node.find({"loadAddress"});
    const std::string file = node.get({"file"}).text();
    return {file, address ? address->bigNumber() : usualAddress, file};
}

} // namespace

Description Description::read(const InputFile& file) {
    const Json json = parseJson(file);
    const Node root(json, "traceBundle");
    // The earliest bundles keep the type and the processor in an object of their own.
    const Node settings = root.find({"type"}) ? root : root.find({"trace"}).value_or(root);
    if (const Node type = settings.get({"type"}); type.text() != "intel-pt")
        type.fail(R"(expected "intel-pt")");

    Description description;
    description.processor = readProcessor(settings.get({"cpuInfo"}));
    if (const std::optional<Node> kernel = root.find({"kernel"})) {
        description.kernel = readKernel(*kernel);
        description.cpus = readCpus(root.get({"cpus", "cores"}, R"(required when "kernel" is provided)"));
        if (const auto processes = root.find({"processes"});
            processes && !processes->each(readProcess).empty())
            processes->fail(R"(expected no processes when "kernel" is provided)");
    } else {
        description.processes =
            root.get({"processes"}, R"(required when "kernel" is not provided)").each(readProcess);
        if (const std::optional<Node> cpus = root.find({"cpus", "cores"}))
            description.cpus = readCpus(*cpus);
    }
    if (!description.cpus.empty() || root.find({"tscPerfZeroConversion"}))
        description.conversion =
            readConversion(root.get({"tscPerfZeroConversion"}, R"(required when "cpus" is provided)"));
    return description;
}

} // namespace wakeline::lldb
