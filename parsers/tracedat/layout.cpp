#include "parsers/tracedat/layout.h"

#include "model/base/text.h"
#include "parsers/tracedat/version6.h"
#include "parsers/tracedat/version7.h"

#include <fmt/core.h>

namespace wakeline::tracedat {

Layout Layout::read(const InputFile& file) {
    Layout layout;
    Cursor cursor(file, magic.size(), {});
    const std::string version = cursor.text();
    if (version != "6" && version != "7")
        throw Error(fmt::format("it is a trace.dat of version \"{}\", and only versions 6 and 7 can be read",
                                validUtf8(version.substr(0, 8))));
    layout.version = version == "6" ? 6 : 7;
    layout.order.isBigEndian = cursor.u8() != 0;
    cursor.setOrder(layout.order);
    cursor.u8(); // the size of the recording program's long, which need not be the kernel's
    layout.pageSize = cursor.u32();
    layout.buffers.push_back({"", "", layout.pageSize, false, {}});

    if (layout.version == 6)
        readVersion6(file, cursor, layout);
    else
        readVersion7(file, cursor, layout);
    return layout;
}

} // namespace wakeline::tracedat
