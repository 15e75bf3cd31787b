#include "model/base/similar_names.h"

#include "model/base/text.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <vector>

namespace wakeline {
namespace {

/// How many letters must be added, dropped, changed or swapped with their neighbour.
std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> older(to.size() + 1);
    std::vector<std::size_t> previous(to.size() + 1);
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= from.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            const std::size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + change});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

/// The few of `names` that `wanted` may be a mistake for, the nearest first.
std::vector<std::string> similarNames(std::string_view wanted, std::span<const std::string> names) {
    constexpr std::size_t most = 3;
    constexpr std::size_t comparedLength = 80;
    const std::string folded = caseFolded(wanted.substr(0, comparedLength));
    std::set<std::pair<std::size_t, std::string_view>> ranked;
    for (const std::string& name : names) {
        const std::string other = caseFolded(std::string_view(name).substr(0, comparedLength));
        const std::size_t distance = editDistance(folded, other);
        const bool isPart =
            folded.size() >= 3 && other.size() >= 3 && (contains(other, folded) || folded.starts_with(other));
        if (distance <= std::max<std::size_t>(1, folded.size() / 3) || isPart)
            ranked.emplace(distance, name);
    }
    std::vector<std::string> nearest;
    for (auto entry = ranked.begin(); entry != ranked.end() && nearest.size() < most; ++entry)
        nearest.emplace_back(entry->second);
    return nearest;
}

} // namespace

std::string didYouMean(std::string_view wanted, std::span<const std::string> names) {
    const std::vector<std::string> nearest = similarNames(wanted, names);
    return nearest.empty() ? std::string()
                           : std::string(" Did you mean ").append(listInWords(nearest, "or")).append("?");
}

} // namespace wakeline
