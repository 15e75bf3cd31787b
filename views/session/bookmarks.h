#pragma once

#include "model/reports/bookmark.h"
#include "views/session/navigator.h"

namespace wakeline {

class Bookmarks : public QObject {
    Q_OBJECT

public:
    explicit Bookmarks(Navigator& navigator) : navigator_(navigator) {}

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
    void rangeShown(wakeline::TimeRange range);
    void reported(const QString& message);

private:
    Navigator& navigator_;
    std::vector<Bookmark> list_;
    std::size_t lastShown_ = 0;
};

} // namespace wakeline
