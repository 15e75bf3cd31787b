#pragma once

#include "model/source/trace_source.h"

#include <set>

namespace wakeline::text {

/// Turns what a text prints as `prev_state` into the kernel's letters. trace-cmd prints a number with -R, as
/// does the kernel with the trace option `fields`, and trace-cmd's plugin may print the wrong letters. What
/// both mean depends on the kernel, which the text does not name, so that is inferred from the states that
/// occur.
class EndStates {
public:
    /// The state in a `sched_switch` payload, unless the kernel's own letters are printed. Otherwise empty.
    static std::string_view doubtfulState(std::string_view payload);

    /// Takes what doubtfulState() gave.
    void learn(std::string_view state);
    void learn(const EndStates& other);
    void report(Diagnostics& diagnostics) const;

    void apply(std::string_view state, Dictionaries& dictionaries, Fact& fact) const;

private:
    [[nodiscard]] bool isBefore414() const;
    [[nodiscard]] std::string lettersOf(std::uint64_t number) const;

    /// Bounded, as real texts have a dozen.
    static constexpr std::size_t mostNumbers = 256;

    std::set<std::uint64_t> numbers_;
    bool hasPluginLetters_ = false;
    /// A lone W: the old plugin on a kernel from 4.14 on.
    bool hasShiftedLetters_ = false;
};

} // namespace wakeline::text
