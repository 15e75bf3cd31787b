#include "parsers/text/text.h"

namespace wakeline::text {

bool recognises(std::string_view /*head*/) {
    return false;
}

std::shared_ptr<const TraceSource> open(std::unique_ptr<InputFile> /*file*/, Job& /*job*/) {
    throw Error("this format cannot be read yet");
}

} // namespace wakeline::text
