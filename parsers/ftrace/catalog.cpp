#include "parsers/ftrace/catalog.h"

#include "model/base/text.h"

#include <algorithm>

namespace wakeline::ftrace {
namespace {

/// The value of the next line, if that is `key: value`.
std::string_view takeHeaderLine(std::string_view& text, std::string_view key) {
    std::string_view line = takeUntil(text, '\n');
    return takeUntil(line, ':') == key ? trimmed(line) : std::string_view();
}

} // namespace

Catalog::Catalog(std::vector<FormatFile> files, const Kernel& kernel, Diagnostics& diagnostics)
    : kernel_(kernel) {
    for (FormatFile& file : files) {
        std::string_view text = file.text;
        std::string name(takeHeaderLine(text, "name"));
        const auto id = parseNumber<TypeId>(takeHeaderLine(text, "ID"));
        if (name.empty() || !id) {
            diagnostics.add(Problem::DamagedMetadata, 1, "An event format has no name or id.");
            continue;
        }
        types_.resize(std::max(types_.size(), std::size_t{*id} + 1));
        types_[*id] = std::make_unique<EventType>(file.system, std::move(name), std::move(file.text), kernel);
    }
    for (const TypeId id : ids()) {
        if (const Field* tid = find(id)->format().find("common_pid"); tid != nullptr && tid->size == 4) {
            tidOffset_ = tid->offset;
            break;
        }
    }
}

bool Catalog::describes(std::string_view name) const {
    return std::ranges::any_of(types_, [&](const auto& type) { return type && type->name() == name; });
}

std::vector<TypeId> Catalog::ids() const {
    std::vector<TypeId> all;
    for (std::size_t id = 0; id < types_.size(); ++id) {
        if (types_[id])
            all.push_back(static_cast<TypeId>(id));
    }
    return all;
}

std::vector<std::string> Catalog::fieldNames(TypeId id) const {
    std::vector<std::string> names;
    if (const EventType* type = find(id)) {
        for (const Field& field : type->format().fields) {
            if (!field.isCommon())
                names.push_back(field.name);
        }
    }
    return names;
}

bool Catalog::carriesMessage(TypeId id) const {
    const EventType* type = find(id);
    return type != nullptr && type->carriesMessage();
}

} // namespace wakeline::ftrace
