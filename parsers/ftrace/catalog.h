#pragma once

#include "parsers/ftrace/event_type.h"

namespace wakeline::ftrace {

/// A format file as a trace stores it.
struct FormatFile {
    std::string system;
    std::string text;
};

/// The event types of one trace, by the id that its records carry.
class Catalog {
public:
    Catalog(std::vector<FormatFile> files, const Kernel& kernel, Diagnostics& diagnostics);

    [[nodiscard]] const Kernel& kernel() const { return kernel_; }
    /// Null for an id that the file does not describe.
    [[nodiscard]] const EventType* find(TypeId id) const {
        return id < types_.size() ? types_[id].get() : nullptr;
    }
    [[nodiscard]] bool describes(std::string_view name) const;
    [[nodiscard]] std::vector<TypeId> ids() const;
    /// Of the event's own fields. Empty for an id that the file does not describe.
    [[nodiscard]] std::vector<std::string> fieldNames(TypeId id) const;
    [[nodiscard]] bool carriesMessage(TypeId id) const;

    /// Where every record of this kernel has its thread id.
    [[nodiscard]] std::uint32_t tidOffset() const { return tidOffset_; }

private:
    const Kernel& kernel_;
    std::vector<std::unique_ptr<EventType>> types_;
    std::uint32_t tidOffset_ = 4;
};

} // namespace wakeline::ftrace
