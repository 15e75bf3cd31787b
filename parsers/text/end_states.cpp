#include "parsers/text/end_states.h"

#include "parsers/ftrace/fact_rules.h"
#include "parsers/text/scan.h"

#include <bit>

namespace wakeline::text {
namespace {

constexpr ProblemWording numericStates{
    "numeric_states",
    "Switches give their end state as a number, whose meaning depends on a kernel version that the text "
    "does not name. It was inferred from the numbers that occur.",
    false};
constexpr ProblemWording pluginStates{
    "plugin_states",
    "Switches were printed by trace-cmd's plugin, which shows R+ as R and may confuse rare states. For exact "
    "end states, open the trace.dat or print it with -N.",
    false};

} // namespace

std::string_view EndStates::doubtfulState(std::string_view payload) {
    constexpr std::string_view key = " prev_state=";
    if (payload.starts_with("prev_comm=")) {
        const std::size_t at = payload.find(key);
        Scan scan(payload.substr(at == std::string_view::npos ? payload.size() : at + key.size()));
        return isDigit(scan.peek()) ? scan.takeWord() : std::string_view();
    }
    const std::size_t arrow = payload.find(" ==> ");
    const std::string_view left = payload.substr(0, arrow == std::string_view::npos ? 0 : arrow);
    const std::size_t bracket = left.rfind("] ");
    return bracket == std::string_view::npos ? std::string_view() : left.substr(bracket + 2);
}

void EndStates::learn(std::string_view state) {
    if (const auto number = parseNumber<std::uint64_t>(state)) {
        if (numbers_.size() < mostNumbers)
            numbers_.insert(*number);
    } else if (!state.empty() && !isDigit(state.front())) {
        hasPluginLetters_ = true;
        hasShiftedLetters_ = hasShiftedLetters_ || state == "W";
    }
}

void EndStates::learn(const EndStates& other) {
    if (numbers_.size() < mostNumbers)
        numbers_.insert(other.numbers_.begin(), other.numbers_.end());
    hasPluginLetters_ = hasPluginLetters_ || other.hasPluginLetters_;
    hasShiftedLetters_ = hasShiftedLetters_ || other.hasShiftedLetters_;
}

void EndStates::report(Diagnostics& diagnostics) const {
    if (!numbers_.empty())
        diagnostics.add(numericStates, 1,
                        isBefore414() ? "They were read as before Linux 4.14."
                                      : "They were read as from Linux 4.14 on.");
    if (hasPluginLetters_)
        diagnostics.add(pluginStates);
}

bool EndStates::isBefore414() const {
    if (std::ranges::any_of(numbers_, [](std::uint64_t n) { return n > 0x100 || std::popcount(n) > 1; }))
        return true;
    // 0x40 is how every exit used to look. It now means parked, which is far rarer than idle or preempted.
    return numbers_.contains(0x40) && !numbers_.contains(0x80) && !numbers_.contains(0x100);
}

std::string EndStates::lettersOf(std::uint64_t number) const {
    const bool isOld = isBefore414();
    // The bit for preemption has moved upwards, but it is the only one of these that is ever set alone.
    if (isOld ? number == 0x400 || number == 0x800 || number == 0x1000 ||
                    (number == 0x200 && numbers_.upper_bound(0x200) == numbers_.end())
              : number == 0x100)
        return "R+";
    const std::string_view table = isOld ? "SDTtZXxKWPN" : "SDTtXZPI";
    std::string letters;
    for (std::size_t bit = 0; bit < table.size(); ++bit) {
        if ((number >> bit & 1) != 0)
            letters.append(letters.empty() ? "" : "|").append(1, table[bit]);
    }
    return letters.empty() ? "R" : letters;
}

void EndStates::apply(std::string_view state, Dictionaries& dictionaries, Fact& fact) const {
    if (const auto number = parseNumber<std::uint64_t>(state))
        return setEndState(lettersOf(*number), dictionaries, fact);
    if (hasShiftedLetters_ && state.size() == 1) {
        if (const std::size_t at = std::string_view("ZXxW").find(state); at != std::string_view::npos)
            state = std::string_view("XZPI").substr(at, 1);
    } else if (hasPluginLetters_ && state == "D|W") {
        state = "D|K";
    }
    setEndState(state, dictionaries, fact);
    if (hasPluginLetters_ && state == "x") // it may only be parked
        fact.otherPhase = Phase::Sleeping;
}

} // namespace wakeline::text
