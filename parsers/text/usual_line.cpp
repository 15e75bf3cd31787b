#include "parsers/text/usual_line.h"

namespace wakeline::text {

void UsualLayout::learn(std::string_view line, const EventLine& event) {
    constexpr Duration second = 1'000'000'000;
    if (event.comm.data() != line.data() || event.comm.size() != dashColumn || event.isInTicks ||
        event.time > timeLimit - second)
        return;
    const std::string_view header = line.substr(0, line.size() - event.text.size());
    const std::size_t bracket = header.find('[', dashColumn);
    const std::size_t point = header.rfind('.');
    if (bracket == std::string_view::npos || point == std::string_view::npos || !header.ends_with(": ") ||
        contains(header.substr(bracket), "("))
        return;
    const std::size_t secondsColumn = bracket + cpuWidth + event.flags.size();
    const std::string_view fraction = header.substr(point + 1, header.size() - point - 3);
    if (point <= secondsColumn || point >= secondsColumn + sizeof seconds_ ||
        !parseNumber<std::uint32_t>(fraction) || header.substr(bracket + cpuWidth - 2, 2) != "] " ||
        (!event.flags.empty() && event.flags.data() != line.data() + bracket + cpuWidth))
        return;
    bracket_ = bracket;
    flagsWidth_ = event.flags.size();
    fraction_ = point + 1;
    fractionDigits_ = fraction.size();
    body_ = header.size();
    shortestLine_ = std::max(body_ + 1, secondsColumn + sizeof seconds_);
    wholeSeconds_ = event.time / second * second;
    unit_ = second;
    for (std::size_t digit = 0; digit < fractionDigits_; ++digit)
        unit_ /= 10;
    secondsMask_ = {};
    std::memset(secondsMask_.data(), 0xff, fraction_ - secondsColumn);
    std::memcpy(seconds_.data(), line.data() + secondsColumn, fraction_ - secondsColumn);
}

} // namespace wakeline::text
