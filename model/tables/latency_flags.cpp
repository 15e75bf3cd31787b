#include "model/tables/latency_flags.h"

namespace wakeline {
namespace {

/// The bits of `common_flags`.
enum TraceFlag : std::uint8_t {
    IrqsOff = 0x01,
    LazyReschedule = 0x02,
    Reschedule = 0x04,
    InHardIrq = 0x08,
    InSoftirq = 0x10,
    PreemptReschedule = 0x20,
    InNmi = 0x40,
    BottomHalvesOff = 0x80,
};

Cell commonFieldCalled(const std::vector<FieldValue>& fields, std::string_view name) {
    const auto field = std::ranges::find(fields, name, &FieldValue::name);
    return field == fields.end() ? Cell() : Cell::ofText(field->text);
}

} // namespace

std::string latencyFlagsOf(const std::vector<FieldValue>& commonFields) {
    const auto field = std::ranges::find(commonFields, "common_flags", &FieldValue::name);
    if (field == commonFields.end())
        return {};
    // Text has the letters already. They can look like a number, as `.0` does.
    const Cell flags = Cell::ofText(field->text).asNumber();
    if (flags.type != Cell::Type::Integer || !(field->isNumber || field->text.starts_with("0x")))
        return field->text;
    const auto has = [&](TraceFlag flag) { return (flags.integer & flag) != 0 ? 1U : 0U; };
    std::string text{".dbD"[has(IrqsOff) + 2 * has(BottomHalvesOff)],
                     ".npNlbLB"[has(Reschedule) + 2 * has(PreemptReschedule) + 4 * has(LazyReschedule)],
                     ".hsHzZzZ"[has(InHardIrq) + 2 * has(InSoftirq) + 4 * has(InNmi)]};
    if (const Cell count = commonFieldCalled(commonFields, "common_preempt_count").asNumber();
        count.type == Cell::Type::Integer) {
        constexpr std::string_view depths = ".123456789abcdef";
        text += {depths[count.integer & 0xf], depths[count.integer >> 4 & 0xf]};
    }
    return text;
}

std::vector<FieldValue> readCommonFields(RecordReader& reader, RecordAddress record) {
    std::vector<FieldValue> fields = reader.commonFields(record);
    if (std::string flags = latencyFlagsOf(fields); !flags.empty())
        fields.push_back({std::string(latencyFlagsField), std::move(flags)});
    return fields;
}

} // namespace wakeline
