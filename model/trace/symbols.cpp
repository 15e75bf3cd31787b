#include "model/trace/symbols.h"

#include <fmt/core.h>

namespace wakeline {

Stack Symbols::functionsAt(const StackFrame& frame) const {
    const std::string module(frame.module != nullptr ? frame.module->fileName()
                             : frame.isKernel        ? "kernel"
                                                     : "");
    const std::lock_guard lock(mutex_);
    std::vector<std::string> names = finder_ ? finder_(frame) : std::vector<std::string>();
    if (names.empty() && !frame.function.empty())
        names.emplace_back(frame.function);
    Stack stack;
    for (std::string& name : names) {
        const bool isNamed = name != unknownFunction;
        stack.push_back(&*functions_.insert({std::move(name), module, frame.isKernel, isNamed}).first);
    }
    if (stack.empty()) {
        std::string place = frame.module == nullptr
                                ? fmt::format("{:#x}", frame.address)
                                : fmt::format("{}+{:#x}", module, frame.address - frame.module->start);
        stack.push_back(&*functions_.insert({std::move(place), module, frame.isKernel, false}).first);
    }
    return stack;
}

} // namespace wakeline
