#pragma once

#include "model/base/types.h"

#include <string>
#include <string_view>
#include <vector>

namespace wakeline {

/// What the events of one type have to do with stacks.
enum class StackRole : std::uint8_t {
    None,
    /// A profiler's sample, which need not have a stack.
    Sample,
    /// Any other event that may carry one.
    Carrier,
    /// It holds nothing but the stack of the event before it on its CPU.
    Sequel,
};

/// A file of code, as the recorded machine knew it.
struct Module {
    std::string path;
    /// In hexadecimal; empty if it was not recorded. For any part of the kernel, it is the kernel's.
    std::string buildId = {};
    /// Its frames give the ELF file's own addresses, and not offsets into the file.
    bool hasVirtualAddresses = false;
    /// For a part of the kernel: where it starts, and where the kernel's symbol `anchor` lay in that boot.
    std::uint64_t start = 0;
    std::string anchor = {};
    std::uint64_t anchorAddress = 0;

    [[nodiscard]] std::string_view fileName() const {
        return std::string_view(path).substr(path.rfind('/') + 1);
    }
};

/// What perf calls an address that lies in no known file.
constexpr std::string_view unknownFunction = "[unknown]";

struct StackFrame {
    /// Null if unknown. It lives as long as the reader.
    const Module* module = nullptr;
    /// Within the module. In the kernel, or with no module, it is the address in memory.
    std::uint64_t address = 0;
    /// If the trace names it. It is valid until the reader's next use.
    std::string_view function = {};
    bool isKernel = false;
    /// The address follows a call, and so may lie just past the function that made it.
    bool isReturn = false;
};

struct RecordedStack {
    /// The innermost first.
    std::vector<StackFrame> frames;
    /// Of a sample whose origin has none.
    std::uint32_t cpu = noCpu;
};

} // namespace wakeline
