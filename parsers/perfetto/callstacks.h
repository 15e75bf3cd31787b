#pragma once

#include "model/source/recorded_stack.h"
#include "parsers/perfetto/sequence.h"

namespace wakeline::perfetto {

/// The name of the event that a profiler samples, from the defaults of its packets.
std::string nameOfSampledEvent(std::string_view defaults);

/// The names that Perfetto's tools add to a trace after it was recorded.
class AddedSymbols {
public:
    /// Takes a ModuleSymbols.
    void add(std::string_view message);
    /// The innermost first; null if there are none.
    [[nodiscard]] const std::vector<std::string>* find(const Module& module, std::uint64_t address) const;

private:
    /// By path, and then by address.
    std::map<std::string, std::map<std::uint64_t, std::vector<std::string>>> names_;
};

/// Follows a callstack's number through what its sequence has interned. Each thread needs its own.
class CallstackReader {
public:
    explicit CallstackReader(const AddedSymbols& added) : added_(added) {}

    void read(const Interned& interned, std::uint64_t callstack, RecordedStack& out);

private:
    const Module& moduleOf(const Interned& interned, std::uint64_t mapping);

    const AddedSymbols& added_;
    std::map<std::pair<const Interned*, std::uint64_t>, Module> modules_;
};

} // namespace wakeline::perfetto
