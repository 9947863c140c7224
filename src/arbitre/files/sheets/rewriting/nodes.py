"""XML cut into pieces that join into the same bytes. A tree would not keep its prefixes, which Excel relies on."""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import IO, NamedTuple
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

_TAG = re.compile(rb"""<(?:[^>"']|"[^"]*"|'[^']*')*+>""")
_CHUNK = 1 << 16

Tags = Sequence[tuple[str, Mapping[str, str]]]
"""An element's ancestors and then itself, each as its name without a prefix and its attributes."""


class Node(NamedTuple):
    name: str
    """With its prefix, as the keys of the attributes are."""
    attributes: Mapping[str, str]
    inner: bytes
    raw: bytes

    @property
    def tag(self) -> str:
        return local(self.name)

    @property
    def prefix(self) -> str:
        return self.name.removesuffix(self.tag)

    def children(self) -> list["Node"]:
        found = pieces(io.BytesIO(b"<_>%b</_>" % self.inner), lambda tags: len(tags) == 2)
        return [piece for piece in found if isinstance(piece, Node)]


def local(name: str) -> str:
    return name.rpartition(":")[2]


def element(name: str, attributes: Mapping[str, str], inner: bytes = b"") -> bytes:
    start = name + "".join(f" {key}={quoteattr(value)}" for key, value in attributes.items())
    return b"<%b>%b</%b>" % (start.encode(), inner, name.encode()) if inner else f"<{start}/>".encode()


def pieces(xml: IO[bytes], is_wanted: Callable[[Tags], bool]) -> Iterator[bytes | Node]:
    """Yield a node for each outermost element that is wanted, and the bytes that stand between them."""
    parser = expat.ParserCreate()
    tags: list[tuple[str, Mapping[str, str]]] = []
    found: list[bytes | Node] = []
    buffer = bytearray()
    done = depth = 0

    def take(size: int) -> bytes:
        nonlocal done
        taken, done = bytes(buffer[:size]), done + size
        del buffer[:size]
        return taken

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if depth:
            depth += 1
            return
        found.append(take(parser.CurrentByteIndex - done))
        tags.append((local(name), attributes))
        depth = int(is_wanted(tags))

    def end(name: str) -> None:
        nonlocal depth
        if depth == 1 and (head := _TAG.match(buffer)):
            opened, closing = head.end(), parser.CurrentByteIndex - done
            is_empty = head[0].endswith(b"/>")
            raw = take(opened if is_empty else buffer.index(b">", closing) + 1)
            found.append(Node(name, tags[-1][1], b"" if is_empty else raw[opened:closing], raw))
        if depth <= 1:
            tags.pop()
        depth = max(depth - 1, 0)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    while True:
        buffer += (chunk := xml.read(_CHUNK))
        parser.Parse(chunk, not chunk)
        yield from found
        found.clear()
        if not chunk:
            yield bytes(buffer)
            return
