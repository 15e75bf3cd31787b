#pragma once

#include "parsers/ftrace/expression.h"
#include "parsers/ftrace/printf.h"

#include <memory>

namespace wakeline::ftrace {

/// An event's `print fmt`, compiled. It runs in bounded time on any payload, whatever the file holds.
class PrintFormat {
public:
    /// Null if the format cannot be understood. `format` must outlive the result.
    static std::unique_ptr<PrintFormat> compile(const EventFormat& format, std::uint8_t longSize);

    /// Returns false, and leaves `out` as it was, if some value needs the running kernel.
    bool append(std::string_view payload, const Kernel& kernel, std::string& out) const;
    /// Whether the field is an address that the format prints as a symbol.
    [[nodiscard]] bool printsAsSymbol(const Field& field) const;

private:
    /// What one conversion consumes.
    struct Arguments {
        const Expression* width = nullptr;
        const Expression* precision = nullptr;
        const Expression* value = nullptr;
    };

    bool appendConversion(std::size_t index, std::string_view payload, const Kernel& kernel,
                          std::string& out) const;

    ExpressionPool pool_;
    FormatString string_;
    std::vector<Arguments> arguments_;
};

} // namespace wakeline::ftrace
