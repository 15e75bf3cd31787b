#include "views/session/bookmarks.h"

namespace wakeline {

void Bookmarks::set(std::vector<Bookmark> bookmarks) {
    list_ = std::move(bookmarks);
    std::ranges::stable_sort(list_, {}, [](const Bookmark& bookmark) { return bookmark.times.start; });
    emit changed();
}

void Bookmarks::add(const std::vector<Bookmark>& others) {
    std::vector<Bookmark> all = list_;
    std::ranges::copy_if(others, std::back_inserter(all),
                         [&](const Bookmark& one) { return std::ranges::count(list_, one) == 0; });
    set(std::move(all));
}

void Bookmarks::toggle(TimeRange times) {
    std::vector<Bookmark> bookmarks = list_;
    const auto existing = std::ranges::find(bookmarks, times, &Bookmark::times);
    if (existing != bookmarks.end() && !existing->note.empty()) {
        emit reported("That bookmark has a note. Remove it under Bookmarks.");
        return;
    }
    if (existing != bookmarks.end()) {
        bookmarks.erase(existing);
    } else {
        std::string name;
        for (int number = 1;
             name.empty() || std::ranges::find(bookmarks, name, &Bookmark::name) != bookmarks.end(); ++number)
            name.assign(times.length() == 0 ? "Mark " : "Window ").append(std::to_string(number));
        bookmarks.push_back({times, name});
        emit reported(QString::fromStdString(name) + " is set. Give it a name and a note under Bookmarks.");
    }
    set(std::move(bookmarks));
}

void Bookmarks::show(std::size_t index) {
    const Bookmark& bookmark = list_[lastShown_ = index];
    if (!bookmark.isRange())
        return navigator_.centreOn(bookmark.times.start);
    navigator_.zoomAround(bookmark.times);
    emit rangeShown(bookmark.times);
}

void Bookmarks::step(int direction) {
    const std::size_t count = list_.size();
    if (count == 0)
        return;
    // Near the ends of the trace a bookmark cannot be centred, so the middle of the view is not enough.
    if (lastShown_ < count && navigator_.visible().touches(list_[lastShown_].times))
        return show((lastShown_ + (direction > 0 ? 1 : count - 1)) % count);
    const Timestamp middle = navigator_.visible().start + navigator_.visible().length() / 2;
    const auto before = static_cast<std::size_t>(
        std::ranges::count_if(list_, [&](const Bookmark& one) { return one.times.start < middle; }));
    show((before + (direction > 0 ? 0 : count - 1)) % count);
}

} // namespace wakeline
