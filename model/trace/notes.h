#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace wakeline {

/// What an analysis of the whole trace has learnt, so that the next opening need not work it out again. A
/// note may be lost at any time, and must change no result. Safe on any thread.
class Notes {
public:
    virtual ~Notes() = default;
    /// Empty if there is none. A topic is one word.
    [[nodiscard]] virtual std::vector<std::uint64_t> read(std::string_view topic) const = 0;
    virtual void write(std::string_view topic, const std::vector<std::uint64_t>& numbers) const = 0;
};

} // namespace wakeline
