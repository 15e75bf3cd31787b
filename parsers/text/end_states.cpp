#include "parsers/text/end_states.h"

#include "parsers/ftrace/fact_rules.h"
#include "parsers/ftrace/task_state.h"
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

/// On a 32-bit machine, trace-cmd prints it in hexadecimal.
std::optional<std::uint64_t> stateNumber(std::string_view state) {
    return state.starts_with("0x") ? parseNumber<std::uint64_t>(state.substr(2), 16)
                                   : parseNumber<std::uint64_t>(state);
}

} // namespace

std::string_view EndStates::doubtfulState(std::string_view payload) {
    constexpr std::string_view key = " prev_state=";
    // The first kernels with the trace option `fields` print them backwards.
    if (payload.starts_with("prev_comm=") || payload.starts_with("next_prio=")) {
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
    if (const auto number = stateNumber(state)) {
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
    if (!isBefore414())
        return ftrace::stateLettersByVersion(number, 414);
    // The bit for preemption has moved upwards. Where it once was, later kernels never set a bit alone, but
    // for the parked threads of 0x200.
    const bool isHighest = numbers_.upper_bound(number) == numbers_.end();
    return ftrace::stateLettersByVersion(number, number == 0x400                ? 309
                                                 : number == 0x200 && isHighest ? 300
                                                                                : 402);
}

void EndStates::apply(std::string_view state, Dictionaries& dictionaries, Fact& fact) const {
    if (const auto number = stateNumber(state))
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
