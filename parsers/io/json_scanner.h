#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace wakeline {

/// Walks the brackets and strings of JSON, piece by piece. A JSON library would hold a systrace's one huge
/// string in memory, and give nothing of a file that is cut short or has a thread name that is not UTF-8.
class JsonScanner {
public:
    enum class Token : std::uint8_t { End, Open, Close, Colon, Comma, String };
    /// Gives the next piece of the text, which is valid until its next call and empty at the end.
    using Source = std::function<std::string_view()>;
    using Sink = std::function<void(std::string_view piece)>;

    explicit JsonScanner(Source source) : source_(std::move(source)) {}

    /// After a String, call one of the two functions below. It ends where the outermost value does.
    Token next();
    /// Returns false if the text ends within the string.
    bool takeString(const Sink& sink);
    /// Only as much as a key needs.
    std::string takeShortString();

    /// How many brackets are open.
    [[nodiscard]] std::size_t depth() const { return depth_; }

private:
    /// Negative at the end.
    int nextByte();
    void takeEscape(std::string& out);

    Source source_;
    std::string_view rest_;
    std::size_t depth_ = 0;
    std::uint32_t highSurrogate_ = 0;
};

} // namespace wakeline
