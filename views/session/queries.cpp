#include "views/session/queries.h"

namespace wakeline {

void Queries::remember(std::string query) {
    constexpr std::size_t mostRemembered = 50;
    std::erase(state_.history, query);
    state_.history.insert(state_.history.begin(), std::move(query));
    state_.history.resize(std::min(state_.history.size(), mostRemembered));
    emit historyChanged();
}

void Queries::restore(const State& saved) {
    std::for_each(saved.history.rbegin(), saved.history.rend(),
                  [this](const std::string& query) { remember(query); });
    if (saved.text.empty())
        return;
    state_.text = saved.text;
    emit restored();
}

} // namespace wakeline
