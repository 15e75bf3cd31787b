#pragma once

#include "model/job.h"
#include "model/trace.h"

#include <optional>

namespace wakeline {

/// The events that go by one name, recorded or injected through a marker, and the columns of their fields.
class NamedEvents {
public:
    /// Reads the markers in `events` once, because injected events declare no fields.
    NamedEvents(const Trace& trace, std::string name, EventRange events, Job& job);

    [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
    /// One value for each column, if the event goes by the name.
    [[nodiscard]] std::optional<std::vector<FieldValue>> values(RecordAddress record,
                                                                RecordReader& reader) const;

private:
    enum class Match : std::uint8_t { Never, Always, IfInjected };

    void addColumn(std::string_view name);
    [[nodiscard]] std::optional<std::vector<FieldValue>> injectedFields(RecordAddress record,
                                                                        RecordReader& reader) const;

    std::string name_;
    std::vector<Match> matchOfType_;
    std::vector<std::string> columns_;
};

} // namespace wakeline
