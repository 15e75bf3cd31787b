#include "parsers/ftrace/task_state.h"

#include "model/base/text.h"

namespace wakeline::ftrace {
namespace {

/// One letter for each bit, lowest first.
constexpr std::string_view modernLetters = "SDTtXZPI";
constexpr std::string_view lettersBefore414 = "SDTtZXxKWPN";

/// Empty if the print format cannot say.
std::string printedLetters(const EventType& schedSwitch, std::uint64_t state, const Kernel& kernel) {
    constexpr std::size_t recordSize = 1024;
    constexpr std::string_view key = "prev_state=";
    const Field* field = schedSwitch.format().find("prev_state");
    if (field == nullptr || !field->isScalar() || field->offset > recordSize - 8 ||
        schedSwitch.printFormat() == nullptr)
        return {};
    std::string record(recordSize, '\0');
    for (std::size_t byte = 0; byte < field->size; ++byte)
        record[field->offset + (kernel.abi().order.isBigEndian ? field->size - 1 - byte : byte)] =
            static_cast<char>(state >> (8 * byte));

    std::string text;
    if (!schedSwitch.printFormat()->append(record, kernel, text) || !contains(text, key))
        return {};
    std::string_view rest = std::string_view(text).substr(text.find(key) + key.size());
    return std::string(takeUntil(rest, ' '));
}

} // namespace

std::string stateLettersByVersion(std::uint64_t state, int version) {
    const std::string_view table = version >= 414 ? modernLetters
                                                  : lettersBefore414.substr(0, version >= 402   ? 11
                                                                               : version >= 309 ? 10
                                                                                                : 9);
    std::string letters;
    for (std::size_t bit = 0; bit < table.size(); ++bit) {
        if ((state >> bit & 1) != 0)
            letters.append(letters.empty() ? "" : "|").append(1, table[bit]);
    }
    // The bit for preemption lies above the letters, at a distance that varies.
    const bool isPreempted = (state & 0xffff) >> table.size() != 0;
    return letters.append(letters.empty() ? "R" : "").append(isPreempted ? "+" : "");
}

std::string taskStateLetters(const EventType& schedSwitch, std::uint64_t state, const Kernel& kernel) {
    // The wakeup tracers record the place of the letter.
    if (schedSwitch.name() == "context_switch" && kernel.isAtLeast(4, 14).value_or(true))
        return state >= 1 && state <= modernLetters.size() ? std::string(1, modernLetters[state - 1]) : "R";
    const auto printed = [&](std::uint64_t value) { return printedLetters(schedSwitch, value, kernel); };
    if (printed(0) == "R" && printed(1) == "S") {
        // Early 4.14 records an index, but prints it as if it were bits.
        const bool isIndex = printed(0x80) == "I" && printed(0x1000) == "R+" && printed(0x100) != "R+";
        if (isIndex && state >= 1 && state <= modernLetters.size())
            return {modernLetters[state - 1]};
        if (std::string letters = printed(state); !letters.empty())
            return letters;
    }
    // If the file names no version either, the letters that the print format lists give its age away.
    const auto lists = [&](const char* letter) { return contains(schedSwitch.format().printFormat, letter); };
    const int version = kernel.isAtLeast(4, 14).value_or(!lists(R"("W")")) ? 414
                        : kernel.isAtLeast(4, 2).value_or(lists(R"("N")")) ? 402
                        : kernel.isAtLeast(3, 9).value_or(lists(R"("P")")) ? 309
                                                                           : 300;
    return stateLettersByVersion(state, version);
}

} // namespace wakeline::ftrace
