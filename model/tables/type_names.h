#pragma once

#include "model/source/trace_source.h"

namespace wakeline {

/// One thread's cache of event names, for loops over many events.
class TypeNames {
public:
    explicit TypeNames(const TraceSource& source) : source_(source) {}

    /// Valid until the next call.
    const std::string& operator[](TypeId type) {
        if (type >= names_.size())
            names_.resize(std::size_t{type} + 1);
        if (names_[type].empty())
            names_[type] = source_.typeName(type);
        return names_[type];
    }

private:
    const TraceSource& source_;
    std::vector<std::string> names_;
};

} // namespace wakeline
