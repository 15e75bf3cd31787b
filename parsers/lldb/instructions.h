#pragma once

#include "parsers/lldb/program.h"
#include "parsers/lldb/psb_blocks.h"

#include <functional>

namespace wakeline::lldb {

/// Instructions that one thread ran in a row, in one function and under one reading of the clock.
struct Stretch {
    /// What its last instruction did.
    enum class Exit : std::uint8_t { Onward, Call, Return };
    enum class Kind : std::uint8_t {
        Function,
        Stub, ///< on the way to a function of another module
        Gap,  ///< no instructions: `name` says why
    };

    /// 0 if the trace has given none.
    std::uint64_t tsc = 0;
    std::uint32_t instructions = 0;
    Tid tid = unknownTid;
    NameId name = noName;
    /// Equal for stretches of one function. Code with no symbols has that of its module.
    NameId identity = noName;
    Kind kind = Kind::Function;
    Exit exit = Exit::Onward;
};

/// Who ran at some time, and which code.
struct Runner {
    Tid tid = unknownTid;
    const Program* program = nullptr;
};

struct BlockRequest {
    const InputFile& file;
    const Description::Processor& processor;
    const PsbBlock& block;
    /// Null for the last of its file.
    const PsbBlock* next = nullptr;
    const std::function<Runner(std::uint64_t tsc)>& runnerAt;
};

/// Decodes one block with libipt, up to its end, a fault, or a runner with no program. Safe on any thread.
std::vector<Stretch> decodeBlock(const BlockRequest& request, StringTable& names, const Job& job);

} // namespace wakeline::lldb
