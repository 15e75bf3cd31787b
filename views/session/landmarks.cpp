#include "views/session/landmarks.h"

namespace wakeline {

void Landmarks::set(QString legend, std::vector<Mark> marks) {
    legend_ = std::move(legend);
    marks_ = std::move(marks);
    emit changed();
}

} // namespace wakeline
