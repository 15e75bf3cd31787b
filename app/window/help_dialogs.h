#pragma once

class QWidget;

namespace wakeline {

void showKeys(QWidget* parent);
void showAbout(QWidget* parent);

} // namespace wakeline
