#include "app/record/shell_words.h"

#include "model/base/text.h"

#include <algorithm>

namespace wakeline {

std::string quotedForShell(std::string_view word) {
    const auto isPlain = [](char c) { return isWordCharacter(c) || contains("-./:,@+", {&c, 1}); };
    if (!word.empty() && std::ranges::all_of(word, isPlain))
        return std::string(word);
    std::string quoted(1, '\'');
    for (const char c : word) {
        if (c == '\'' || c == '\\')
            quoted.append("'\\").append(1, c).append(1, '\'');
        else
            quoted += c;
    }
    return quoted += '\'';
}

std::string quotedForShell(const Words& words) {
    std::string line;
    for (const std::string& word : words)
        line.append(line.empty() ? "" : " ").append(quotedForShell(word));
    return line;
}

Words shellCommand(const std::string& host, const std::string& script) {
    const Words here{"sh", "-c", script};
    // With a terminal at the far end, the trace would arrive with its line ends changed.
    return host.empty() ? here : Words{"ssh", "-T", "--", host, quotedForShell(here)};
}

} // namespace wakeline
