#pragma once

#include "model/source/trace_source.h"

namespace wakeline {

/// The base of a source that changes the events of another, and leaves their records as they are.
class WrappedSource : public TraceSource {
public:
    [[nodiscard]] const SourceInfo& info() const final { return info_; }
    [[nodiscard]] std::unique_ptr<RecordReader> makeReader() const final { return inner_->makeReader(); }
    [[nodiscard]] std::vector<TypeId> types() const final { return inner_->types(); }
    [[nodiscard]] std::string typeName(TypeId type) const final { return inner_->typeName(type); }
    [[nodiscard]] std::vector<std::string> fieldNames(TypeId type) const final {
        return inner_->fieldNames(type);
    }
    [[nodiscard]] FieldKind fieldKind(TypeId type, std::size_t index) const final {
        return inner_->fieldKind(type, index);
    }
    [[nodiscard]] bool carriesMessage(TypeId type) const final { return inner_->carriesMessage(type); }
    [[nodiscard]] StackRole stackRole(TypeId type) const final { return inner_->stackRole(type); }

protected:
    explicit WrappedSource(std::shared_ptr<const TraceSource> inner)
        : inner_(std::move(inner)), info_(inner_->info()) {}

    std::shared_ptr<const TraceSource> inner_;
    SourceInfo info_;
};

} // namespace wakeline
