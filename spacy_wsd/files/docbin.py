"""Writing a DocBin of any size in constant memory, and reading one."""

import shutil
import struct
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import srsly
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import WsdError
from .text import open_bytes

_SHARED = ("version", "attrs")
# msgpack's marks for a map, an array and bytes, each with a 32-bit length.
_MAP, _ARRAY, _BYTES = 0xDF, 0xDD, 0xC6


def pack_doc(doc: Doc) -> bytes:
    """A DocBin of one, with its user data."""
    return DocBin(docs=[doc], store_user_data=True).to_bytes()


def unpack_doc(packed: bytes, vocab: Vocab) -> Doc:
    (doc,) = DocBin(store_user_data=True).from_bytes(packed).get_docs(vocab)
    return doc


def read_docs(path: Path, vocab: Vocab) -> Iterator[Doc]:
    with open_bytes(path) as file:
        try:
            docs = DocBin(store_user_data=True).from_bytes(file.read())
        except (KeyError, TypeError, ValueError, zlib.error) as error:
            raise WsdError(
                f"{path} is truncated or is not a .spacy file. Make or copy it again."
            ) from error
    return docs.get_docs(vocab)


def join_docbins(parts: Iterable[bytes], output: IO[bytes]) -> None:
    """What `DocBin.merge` gives, but each column waits in a temporary file, not in memory."""
    with ExitStack() as stack:
        columns: dict[str, tuple[int, IO[bytes]]] = {}
        sizes: Counter[str] = Counter()
        shared: dict[str, Any] = {}
        pack = srsly.msgpack.Packer(use_bin_type=True).pack  # which is slow to make
        for part in parts:
            fields = srsly.msgpack_loads(zlib.decompress(part))
            shared = {name: fields.pop(name) for name in _SHARED}
            for name, values in fields.items():
                is_raw = isinstance(values, bytes)
                if name not in columns:
                    file = stack.enter_context(tempfile.TemporaryFile())
                    columns[name] = _BYTES if is_raw else _ARRAY, file
                columns[name][1].writelines([values] if is_raw else map(pack, values))
                sizes[name] += len(values)
                if sizes[name] >= 2**32:
                    raise WsdError("A .spacy file holds at most 4 GB of tokens. Split the input.")
        if not shared:
            output.write(DocBin().to_bytes())
            return
        stream = _Deflated(output)
        stream.write(struct.pack(">BI", _MAP, len(shared) + len(columns)))
        for name, value in shared.items():
            stream.write(srsly.msgpack_dumps(name) + srsly.msgpack_dumps(value))
        for name, (mark, column) in columns.items():
            stream.write(srsly.msgpack_dumps(name) + struct.pack(">BI", mark, sizes[name]))
            column.seek(0)
            shutil.copyfileobj(column, stream)
        stream.finish()


class _Deflated:
    def __init__(self, output: IO[bytes]) -> None:
        self._output, self._compressor = output, zlib.compressobj()

    def write(self, data: bytes) -> None:
        self._output.write(self._compressor.compress(data))

    def finish(self) -> None:
        self._output.write(self._compressor.flush())
