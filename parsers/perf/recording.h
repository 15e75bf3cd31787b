#pragma once

#include "parsers/perf/scanner.h"

namespace wakeline::perf {

/// A type of event that is not a tracepoint with a format.
struct OwnType {
    std::string name;
    RecordType record = RecordType::Sample;
    /// For samples.
    std::uint32_t attribute = 0;
    /// It is only for the damaged samples of a tracepoint that has a format.
    bool isFallback = false;
    FactKind factKind = FactKind::None;
};

/// An open perf.data: all that decoders and readers share. It does not change after it is built.
class Recording {
public:
    /// `mostBytes` is as for scanRecords().
    Recording(std::unique_ptr<InputFile> file, std::uint64_t mostBytes, Job& job);

    /// The type of an event record, and whether the catalog can read its raw data.
    struct Kind {
        TypeId type = 0;
        bool isTracepoint = false;
    };
    [[nodiscard]] Kind kindOf(const Record& record) const {
        if (record.header.type != RecordType::Sample)
            return {typeOfRecord_[static_cast<std::size_t>(record.header.type)], false};
        const SampleTypes& types = typesOfAttribute_[record.attribute];
        if (types.tracepoint && record.body.size() >= sizeof(TypeId) &&
            header.abi.order.load<TypeId>(record.body.data()) == *types.tracepoint) [[likely]]
            return {*types.tracepoint, true};
        return {types.own, false};
    }

    [[nodiscard]] StackRole stackRole(TypeId type) const;

    SourceInfo info;
    Header header;
    Contents contents;
    ftrace::Kernel kernel;
    ftrace::Catalog catalog;
    /// Under ids that no tracepoint has.
    std::map<TypeId, OwnType> ownTypes;

    // Where samples and perf's own records report the same thing, only one of them gives facts.
    /// Absent if the schedule comes from sched_switch, or there is none.
    std::optional<RecordType> scheduleRecord;
    bool hasNewTaskSamples = false;
    bool hasRenameSamples = false;

private:
    struct SampleTypes {
        std::optional<TypeId> tracepoint;
        TypeId own = 0;
    };

    void assignTypes();
    [[nodiscard]] bool hasSamplesOf(std::string_view tracepoint) const;
    void describe();

    std::vector<SampleTypes> typesOfAttribute_;
    std::map<TypeId, StackRole> stackRoles_;
    std::array<TypeId, static_cast<std::size_t>(RecordType::SwitchCpuWide) + 1> typeOfRecord_{};
};

} // namespace wakeline::perf
