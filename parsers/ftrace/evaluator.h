#pragma once

#include "parsers/ftrace/expression.h"
#include "parsers/ftrace/kernel.h"

namespace wakeline::ftrace {

/// Evaluates expressions on one record. Where a value cannot be had, it returns nothing and never guesses.
class Evaluator {
public:
    Evaluator(std::string_view payload, const Kernel& kernel)
        : payload_(payload), kernel_(kernel), abi_(kernel.abi()) {}

    [[nodiscard]] std::optional<std::uint64_t> number(const Expression& expression) const;
    /// What the expression points at, if that is in the record.
    [[nodiscard]] std::optional<std::string_view> bytes(const Expression& expression) const;
    /// What %s prints. Returns false, perhaps having appended a part, if that cannot be had.
    [[nodiscard]] bool appendText(const Expression& expression, std::string& out) const;

private:
    [[nodiscard]] const Expression* chosenBranch(const Expression& conditional) const;
    [[nodiscard]] std::optional<std::uint64_t> element(const Expression& expression) const;
    [[nodiscard]] bool appendNames(const Expression& expression, std::string& out) const;
    [[nodiscard]] bool appendHex(const Expression& expression, std::string& out) const;
    [[nodiscard]] bool appendPointedText(const Expression& expression, std::string& out) const;

    std::string_view payload_;
    const Kernel& kernel_;
    Abi abi_;
};

} // namespace wakeline::ftrace
