#pragma once

#include "model/reports/bookmark.h"
#include "views/session/selection.h"

namespace wakeline {

class Bookmarks : public QObject {
    Q_OBJECT

public:
    Bookmarks(Navigator& navigator, Selection& selection) : navigator_(navigator), selection_(selection) {}

    /// In order of their start.
    [[nodiscard]] const std::vector<Bookmark>& list() const { return list_; }
    void set(std::vector<Bookmark> bookmarks);
    /// Leaves out those that are in the list already.
    void add(const std::vector<Bookmark>& others);
    void toggle(TimeRange times);
    void show(std::size_t index);
    void step(int direction);

signals:
    void changed();
    void reported(const QString& message);

private:
    Navigator& navigator_;
    Selection& selection_;
    std::vector<Bookmark> list_;
    std::size_t lastShown_ = 0;
};

} // namespace wakeline
