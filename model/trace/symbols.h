#pragma once

#include "model/source/recorded_stack.h"

#include <functional>
#include <mutex>
#include <set>

namespace wakeline {

struct Function {
    /// `module+offset` if it has no symbol.
    std::string name;
    /// The name of its file; empty if unknown.
    std::string module = {};
    bool isKernel = false;
    bool isNamed = true;

    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with
    auto operator<=>(const Function&) const = default;
};

/// From the root to the innermost function.
using Stack = std::vector<const Function*>;

/// Gives frames their functions. Nothing is read until a frame is asked about. Safe on any thread.
class Symbols {
public:
    /// Returns the names at a frame: its function, and then those that are inlined there. It is called by one
    /// thread at a time.
    using Finder = std::function<std::vector<std::string>(const StackFrame&)>;

    /// Without a finder, there are only the names that the trace holds.
    explicit Symbols(Finder finder = {}) : finder_(std::move(finder)) {}

    /// At least one. They live as long as this object, and equal ones are the same.
    [[nodiscard]] Stack functionsAt(const StackFrame& frame) const;

private:
    Finder finder_;
    mutable std::mutex mutex_;
    mutable std::set<Function> functions_;
};

} // namespace wakeline
