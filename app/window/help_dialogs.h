#pragma once

class QMenuBar;
class QWidget;

namespace wakeline {

void showKeys(QMenuBar* menus);
void showAbout(QWidget* parent);

} // namespace wakeline
