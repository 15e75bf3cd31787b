#pragma once

#include "model/source/trace_source.h"
#include "parsers/ftrace/print_format.h"

#include <atomic>
#include <mutex>

namespace wakeline::ftrace {

/// One kind of event as a file describes it, and the reading of its records. A file has thousands and uses
/// few, so each is parsed when first needed. Safe on any thread.
class EventType {
public:
    /// The ftrace core prints a few events by code of its own. Their print formats are only hints.
    enum class Special : std::uint8_t { No, Print, Bputs, Bprint, RawData, KernelStack, UserStack };

    EventType(std::string_view system, std::string name, std::string description, const Kernel& kernel);

    [[nodiscard]] const std::string& system() const { return system_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] Special special() const { return special_; }
    [[nodiscard]] bool carriesMessage() const {
        return special_ >= Special::Print && special_ <= Special::Bprint;
    }
    [[nodiscard]] bool isStack() const { return special_ >= Special::KernelStack; }
    [[nodiscard]] const EventFormat& format() const;
    /// Null if it cannot be understood.
    [[nodiscard]] const PrintFormat* printFormat() const;

    /// As the kernel prints it or, failing that, as `name=value` pairs. Trailing newlines are left out.
    void appendText(std::string_view payload, std::string& out) const;
    /// What a program wrote, if carriesMessage(). Returns false if the file lacks its format string.
    bool appendMessage(std::string_view payload, std::string& out) const;
    /// If isStack().
    void readStack(std::string_view payload, RecordedStack& out) const;
    [[nodiscard]] std::vector<FieldValue> fields(std::string_view payload, bool common) const;
    /// One of the event's own fields(). Numbers and strings allocate nothing; other text goes to `storage`.
    [[nodiscard]] Cell field(std::size_t index, std::string_view payload, std::string& storage) const;
    [[nodiscard]] FieldKind fieldKind(std::size_t index) const;

private:
    struct OwnField {
        const Field* field = nullptr;
        bool isNumber = false;
    };

    void parse() const;
    bool appendSpecial(std::string_view payload, std::string& out) const;
    [[nodiscard]] std::optional<std::uint64_t> number(std::string_view name, std::string_view payload) const;
    /// The field `buf`, which runs to the end of the record whatever its declaration says.
    [[nodiscard]] std::string_view buffer(std::string_view payload) const;
    [[nodiscard]] std::vector<std::uint64_t> stack(std::string_view payload) const;
    [[nodiscard]] FieldValue value(const Field& field, std::string_view payload) const;
    [[nodiscard]] bool printsAsSymbol(const Field& field) const;
    [[nodiscard]] bool isNumber(const Field& field) const;
    [[nodiscard]] FieldValue scalarValue(const Field& field, std::uint64_t number) const;

    std::string system_;
    std::string name_;
    std::string description_;
    const Kernel& kernel_;
    Special special_ = Special::No;

    mutable std::once_flag parsed_;
    mutable std::atomic<bool> isParsed_ = false;
    mutable EventFormat format_;
    mutable std::size_t bufferOffset_ = std::string_view::npos;
    mutable std::unique_ptr<PrintFormat> printFormat_;
    mutable std::vector<OwnField> ownFields_;
};

} // namespace wakeline::ftrace
