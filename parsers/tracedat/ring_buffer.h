#pragma once

#include "model/source/facts.h"
#include "parsers/ftrace/event_format.h"

// The kernel's ring-buffer pages. Each starts with a time stamp and a length; records follow, each with a
// 5-bit type and a 27-bit time delta.

namespace wakeline::tracedat {

class PageFormat {
public:
    /// `headerPage` is the kernel's description of a page. Throws Error if it makes no sense.
    PageFormat(std::string_view headerPage, ByteOrder order);

    /// The length word is a kernel long, which the file's preamble does not reliably give.
    [[nodiscard]] ftrace::Abi abi() const { return {order_, commitSize_}; }

    /// The events that were lost between the previous page and this one.
    [[nodiscard]] LossCount lostBefore(std::string_view page) const;

    /// The payload of the event whose record starts `bytes`; absent if that is no whole event.
    [[nodiscard]] std::optional<std::string_view> payloadAt(std::string_view bytes) const;

    /// Calls `onEvent(time, record, payload)` for each event, where `record` points at its header. Returns
    /// false if it met damage and left the rest of the page. If `isCut`, the page's end is missing, and the
    /// events before that still count.
    template <typename OnEvent>
    [[nodiscard]] bool forEachEvent(std::string_view page, bool isCut, OnEvent onEvent) const {
        if (page.size() < dataOffset_)
            return false;
        const std::size_t claimed = commitWord(page) & lengthMask;
        const std::size_t length = std::min(claimed, page.size() - dataOffset_);
        if (length != claimed && !isCut)
            return false;
        auto time = order_.load<std::uint64_t>(page.data());
        const char* at = page.data() + dataOffset_;
        for (const char* const end = at + length; end - at >= 4;) {
            const auto [type, delta] = header(at);
            const auto left = static_cast<std::size_t>(end - at);
            std::size_t payloadOffset = 4;
            std::size_t size = 4 + std::size_t{4} * type;
            if (type == largeEvent || type >= padding) [[unlikely]] {
                if (type == padding && (delta == 0 || left < 8))
                    return length == claimed;
                if (left < 8)
                    return false;
                const std::uint64_t word = order_.load<std::uint32_t>(at + 4);
                size = type > padding ? 8 : 4 + (word + 3) / 4 * 4;
                if (type != largeEvent) {
                    time = timeAfter(type, delta, word, time);
                    at += std::min(size, left);
                    continue;
                }
                payloadOffset = 8;
            }
            if (size > left || size < payloadOffset)
                return false;
            time += delta;
            onEvent(time, at, std::string_view(at + payloadOffset, size - payloadOffset));
            at += size;
        }
        return length == claimed;
    }

    /// For writing. Adds an event's whole record to those of a page, unless that would outgrow `pageSize` or
    /// the step in time is too large for a record.
    bool appendEvent(std::string& records, std::uint64_t step, std::string_view record,
                     std::size_t pageSize) const;
    [[nodiscard]] std::string pageOf(std::uint64_t time, std::string_view records, LossCount lostBefore,
                                     std::size_t pageSize) const;

private:
    static constexpr unsigned largeEvent = 0;
    static constexpr unsigned padding = 29;
    static constexpr unsigned timeExtend = 30;
    static constexpr unsigned deltaBits = 27;
    static constexpr std::uint64_t lengthMask = (1U << 27) - 1;

    struct RecordHeader {
        unsigned type;
        std::uint32_t delta;
    };

    /// It is a C bit-field, so the byte order decides which end holds the type.
    [[nodiscard]] RecordHeader header(const char* record) const {
        const auto word = order_.load<std::uint32_t>(record);
        if (order_.isBigEndian)
            return {word >> deltaBits, word & ((1U << deltaBits) - 1)};
        return {word & 31, word >> 5};
    }
    [[nodiscard]] std::uint64_t commitWord(std::string_view page) const {
        return order_.load(page.data() + commitOffset_, commitSize_);
    }
    /// The running time after a record that is not an event.
    static std::uint64_t timeAfter(unsigned type, std::uint32_t delta, std::uint64_t word,
                                   std::uint64_t time);

    ByteOrder order_;
    std::uint32_t commitOffset_ = 0;
    std::uint8_t commitSize_ = 0;
    std::uint32_t dataOffset_ = 0;
};

} // namespace wakeline::tracedat
