#include "views/panels/fact_sheet.h"

#include "views/wording.h"

#include <QEvent>

namespace wakeline {

void FactSheet::title(const QString& text) {
    html_ += "<h3 style='margin-top:0; margin-bottom:4px'>" + escaped(text) + "</h3>";
}

void FactSheet::heading(const QString& text) {
    html_ += "<p style='margin-top:12px; margin-bottom:2px'><b>" + escaped(text) + "</b></p>";
}

void FactSheet::sentence(const QString& text, bool dim) {
    html_ += "<p style='margin-top:3px; margin-bottom:5px; color:" +
             QColor(dim ? theme_.dimText : theme_.text).name() + "'>" + escaped(text) + "</p>";
}

void FactSheet::warning(const QString& lead, const QString& text) {
    html_ += "<p style='margin-top:3px; margin-bottom:5px'><b style='color:" + QColor(theme_.danger).name() +
             "'>" + escaped(lead) + "</b> " + escaped(text) + "</p>";
}

void FactSheet::facts(const Facts& rows) {
    const QString nameCell =
        "<tr><td style='white-space:pre; padding-right:10px; color:" + QColor(theme_.dimText).name() + "'>";
    html_ += "<table cellspacing='0' cellpadding='1' style='margin-top:6px'>";
    for (const auto& [name, value] : rows)
        html_ += nameCell + name.toHtmlEscaped() + "</td><td>" + escaped(value) + "</td></tr>";
    html_ += "</table>";
}

void FactSheet::links(const Facts& targets) {
    html_ += "<p style='margin-top:6px; margin-bottom:2px'>";
    for (const auto& [target, caption] : targets)
        html_ += "<a href='" + target +
                 "' style='text-decoration:none; color:" + QColor(theme_.accent).name() + "'>" +
                 escaped(caption) + "</a> &nbsp; ";
    html_ += "</p>";
}

FactSheetView::FactSheetView(QWidget* parent) : QTextBrowser(parent) {
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    document()->setDocumentMargin(10);
}

void FactSheetView::refresh() {
    if (!isVisible())
        return;
    FactSheet sheet(Theme::of(palette()));
    write(sheet);
    setHtml(sheet.html());
}

void FactSheetView::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        refresh();
}

void FactSheetView::showEvent(QShowEvent* event) {
    QTextBrowser::showEvent(event);
    refresh();
}

} // namespace wakeline
