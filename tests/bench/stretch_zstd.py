#!/usr/bin/env python3
"""Make a long compressed trace.dat by repeating a real recording end to end.

    stretch_zstd IN.dat PACKED.dat COPIES OUT.dat

IN.dat is as for stretch_trace. PACKED.dat is the same as version 7 with zstd, and
gives OUT.dat its header. trace-cmd cannot itself convert more than 2 GB of a CPU.
"""

import ctypes
import struct
import sys
from pathlib import Path

from stretch_trace import Cursor, Repeater

BUFFER_OPTION = 3
PAGES_IN_CHUNK = 10
SECTION_HEADER = 16
ZSTD = ctypes.CDLL("libzstd.so.1")
ZSTD.ZSTD_compress.restype = ctypes.c_size_t


def find_cpu_table(data: bytes) -> int:
    file = Cursor(data)
    file.take(10)
    file.text()
    file.take(6)
    if file.text() != b"zstd":
        sys.exit("need a version 7 trace.dat that is compressed with zstd")
    file.text()
    file.at = file.number(8) + SECTION_HEADER
    while (option := file.number(2)) != BUFFER_OPTION:
        payload = file.block(4)
        if option == 0:  # the next options are elsewhere
            file.at = int.from_bytes(payload, "little") + SECTION_HEADER
    file.take(12)
    file.text()
    file.text()
    return file.at + 8


def chunk_of(pages: bytes) -> bytes:
    out = ctypes.create_string_buffer(2 * len(pages))
    size = ZSTD.ZSTD_compress(out, ctypes.c_size_t(len(out)), pages, ctypes.c_size_t(len(pages)), 1)
    return struct.pack("<II", size, len(pages)) + ctypes.string_at(out, size)


def main() -> None:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    repeater, copies = Repeater(Path(sys.argv[1]).read_bytes()), int(sys.argv[3])
    header = bytearray(Path(sys.argv[2]).read_bytes())
    table_at, step = find_cpu_table(bytes(header)), PAGES_IN_CHUNK * repeater.page_size
    with open(sys.argv[4], "wb") as out:
        out.write(header)
        for cpu, pages in enumerate(repeater.cpus):
            start, starts = out.tell(), range(0, len(pages), step)
            out.write(struct.pack("<I", len(starts) * copies))
            for copy in repeater.copies_of(cpu, copies):
                out.writelines(chunk_of(bytes(copy[at:at + step])) for at in starts)
            struct.pack_into("<IQQ", header, table_at + 20 * cpu, cpu, start, out.tell() - start)
        out.seek(0)
        out.write(header)


if __name__ == "__main__":
    main()
