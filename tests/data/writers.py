"""Synthetic files in the formats that no library here can write."""

import struct
from html import escape


def prism_text(tables, namespace=' xmlns="http://graphpad.com/prism/Prism.htm"'):
    """From each table's columns, which are lists of cells. A cell that ends in * is excluded."""
    parts = [f'<?xml version="1.0" encoding="UTF-8"?>\n<GraphPadPrismFile{namespace}>']
    for title, columns in tables.items():
        parts.append(f'<Table XFormat="none" TableType="OneWay"><Title>{title}</Title>')
        for name, cells in columns.items():
            parts.append(f"<YColumn><Title><B>{name}</B></Title><Subcolumn>")
            for cell in cells:
                excluded = ' Excluded="1"' if cell.endswith("*") else ""
                parts.append(f"<d{excluded}>{escape(cell.removesuffix('*'))}</d>")
            parts.append("</Subcolumn></YColumn>")
        parts.append("</Table>")
    return "\n".join([*parts, "</GraphPadPrismFile>\n"])


def _counted(content, count="I"):
    return struct.pack(f"<{count}", len(content)) + content


def jmp_bytes(columns):
    """The least of JMP's layout that holds columns of numbers."""
    count = len(columns)
    rows = len(next(iter(columns.values())))
    signature = struct.pack("<HHII4H6xHH", 0xFFFF, 0, 7, 4, 1, 1, 2, 18, 0, 6) + b"\6\0\0\0utf-8\0"
    head = signature.ljust(368, b"\0")
    head += struct.pack("<qi5h", rows, count, 0, 4, 0, 0, 6) + _counted(b"utf-8\0")
    head += struct.pack("<3HdH", 7, 8, 0, 0, 18) + _counted(b"Synthetic, Version 17.0.0")
    order_and_widths = struct.pack(f"<{count}I{count}H", *range(count), *[60] * count)
    head += b"\xff\xff" + _counted(
        struct.pack("<HII6x", 0, count, 0) + b"\0\0" + order_and_widths, "q"
    )
    head += b"\xfe\xff" + _counted(bytes(18), "q") + b"\xfd\xff" + _counted(bytes(14), "q")
    head += struct.pack("<i", count)
    offsets = []
    body = b""
    for name, numbers in columns.items():
        offsets.append(len(head) + 8 * count + len(body))
        body += (
            _counted(name.encode(), "H")
            + b"\x01\x00\x0c\x63\x63\x08"
            + bytes(17)
            + _counted(bytes(24))
        )
        body += struct.pack(f"<{rows}d", *numbers)
    return head + struct.pack(f"<{count}q", *offsets) + body
