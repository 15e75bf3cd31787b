#pragma once

#include "model/base/types.h"
#include "model/source/field_kind.h"

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace wakeline::perfetto {

/// The text of ftrace_events.txt, which the build embeds.
const char* ftraceEventTable();

/// The letters are those of the table.
enum class FieldType : char {
    Absent = 0,
    Text = 's',
    Bytes = 'b',
    Int32 = 'i',
    Int64 = 'l',
    Unsigned = 'u',
    Array = 'a',
    Pointer = 'p',
    Function = 'f',
    Device = 'd'
};

struct EventField {
    std::string name;
    std::uint32_t number = 0;
    FieldType type = FieldType::Unsigned;

    [[nodiscard]] FieldKind kind() const;
};

struct EventType {
    static constexpr std::size_t mostFields = 256;
    static constexpr std::size_t noField = mostFields;

    std::string name;
    std::vector<EventField> fields = {};
    /// Its records name their own fields.
    bool isGeneric = false;
    /// Neither the table nor the file describes it.
    bool isUnnamed = false;
    bool occurs = false;
    bool hasTooManyFields = false;

    [[nodiscard]] std::size_t indexOf(std::string_view field) const;
    [[nodiscard]] std::size_t indexOfNumber(std::uint32_t number) const;
    /// Learns the field names in one record of a generic event.
    void addGenericFields(std::string_view payload);
    void addGenericField(std::string_view field);
};

// An event of the table has its field number in FtraceEvent as its type.
constexpr TypeId trackEventType = 1;
constexpr TypeId printType = 3;
constexpr TypeId switchType = 4;
constexpr TypeId wakeupType = 17;
constexpr TypeId wakingType = 20;
constexpr TypeId wakeupNewType = 114;
constexpr TypeId renameType = 236;
constexpr TypeId genericType = 327;

/// The event types of one trace: Perfetto's own, then those that the file adds.
class EventCatalog {
public:
    EventCatalog();

    /// Takes a bundle's `generic_event_descriptors` entry. The first for each number counts.
    void addDescriptor(std::string_view descriptor);
    void addGeneric(const EventType& generic);
    /// Notes that events have this payload number. Call it after the last addDescriptor().
    void addOccurrence(std::uint32_t number);
    void addTrackEvents(const std::vector<std::string>& fieldNames);
    TypeId append(EventType type);

    [[nodiscard]] TypeId typeOf(std::uint32_t number, std::string_view payload) const {
        return isInTable(number) && number != genericType ? static_cast<TypeId>(number)
                                                          : addedTypeOf(number, payload);
    }
    [[nodiscard]] const EventType& operator[](TypeId type) const { return types_[type]; }
    [[nodiscard]] const std::vector<std::string>& descriptors() const { return descriptors_; }
    [[nodiscard]] std::size_t size() const { return types_.size(); }

private:
    [[nodiscard]] bool isInTable(std::uint32_t number) const {
        return number >= printType && number < tableSize_ && !types_[number].name.empty();
    }
    [[nodiscard]] TypeId addedTypeOf(std::uint32_t number, std::string_view payload) const;

    std::vector<EventType> types_;
    std::vector<std::string> descriptors_;
    std::size_t tableSize_ = 0;
    std::map<std::uint32_t, TypeId> addedByNumber_;
    std::map<std::string, TypeId, std::less<>> addedByName_;
};

} // namespace wakeline::perfetto
