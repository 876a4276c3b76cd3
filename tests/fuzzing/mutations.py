"""Changes that keep checksums, lengths and syntax whole, so that they reach the code that reads the content."""

import io
import json
import re
import struct
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace

import numpy as np

from amble.formats.container import container_kind, read_container

_NUMBERS = [0, 1, -1, 2, 3, 0.5, 255, 65536, 2**31, 2**63, 10**30, 1e-9, 1e-40, 1e-320, 1e9, 1e14, 1e38, 1e308]
_WORDS = ["nan", "inf", "-inf", "1e999", "9" * 5000, "", "0x10", "1_0", "\u0663", "\u00b2", "1,5", "true", "[]", '""']
_VALUES = [None, True, "", "x", "\0", "\ud800", "../x", [], {}, [[]], [None], float("nan"), float("inf"), 10**400]
_DTYPES = ["u1", "i2", "i4", "i8", "f2", "f4", "f8", ">f4", "c8", "?", "U3", "S3", "M8[s]", "V4", "f4,f4"]


class Mutations:
    """Each takes bytes and gives bytes. `blind` is the fuzzer's own mutation."""

    def __init__(self, random, blind):
        self.random, self.blind = random, blind

    def text(self, data):
        """Swaps, drops or repeats a word or a line, or puts in an odd number."""
        pattern = self.random.choice([rb"[^\n]+\n?", rb"[\w.+-]+", rb"-?\d[\d.]*", rb"-?\d[\d.]*", rb'"[^"\n]*"'])
        pieces = list(re.finditer(pattern, data))
        if not pieces:
            return self.blind(data)
        piece, other = (self.random.choice(pieces[: self.random.choice([40, None])]) for _ in range(2))
        odd = [str(self.random.choice(choices)).encode() for choices in (_NUMBERS, _NUMBERS, _WORDS)]
        return data[: piece.start()] + self.random.choice([b"", other[0], piece[0] * 2, *odd]) + data[piece.end() :]

    def json(self, data):
        lines = data.split(b"\n")
        at = self.random.randrange(len(lines))
        lines[at] = json.dumps(self._value(json.loads(lines[at]))).encode()
        return b"\n".join(lines)

    def glb(self, data):
        (length,) = struct.unpack_from("<I", data, 12)
        text, rest = data[20 : 20 + length], bytearray(data[20 + length :])
        if self.random.random() < 0.7:
            text = self.json(text)
        else:
            at = 4 * self.random.randrange(2, len(rest) // 4)
            struct.pack_into("<f", rest, at, self.random.choice([0, -1, 1e-40, 1e9, 3e38, np.nan, np.inf]))
        text += b" " * (-len(text) % 4)
        return data[:8] + struct.pack("<II", 20 + len(text) + len(rest), len(text)) + b"JSON" + text + rest

    def npy(self, data):
        stream = io.BytesIO()
        np.save(stream, self._array(np.load(io.BytesIO(data)), _DTYPES))
        return self.random.choice([stream.getvalue()] * 3 + [self.text(data[:128]) + data[128:]])

    def npz(self, data):
        stream = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream, "w") as new:
            chosen = self.random.choice(old.namelist())
            for name in old.namelist():
                if name != chosen or self.random.random() < 0.9:
                    new.writestr(zipfile.ZipInfo(name), self.npy(old.read(name)) if name == chosen else old.read(name))
        return stream.getvalue()

    def png(self, data):
        chunks, at = [], 8
        while at < len(data):
            (length,) = struct.unpack_from(">I", data, at)
            chunks.append(data[at + 4 : at + 8 + length])
            at += 12 + length
        chosen = self.random.randrange(len(chunks))
        chunks[chosen] = self.blind(chunks[chosen]).ljust(4)
        return data[:8] + b"".join(struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)

    def container(self, data):
        file = read_container(data, "", kind=container_kind(data, ""), version=99, supports=None)
        if self.random.random() < 0.6:
            return replace(file, metadata=self._value(file.metadata)).to_bytes()
        name, tensors = self.random.choice(sorted(file.tensors)), dict(file.tensors)
        if self.random.random() < 0.1:
            del tensors[name]
        else:
            tensors[name] = self._array(tensors[name], _DTYPES[:7])
        return replace(file, tensors=tensors).to_bytes()

    def _value(self, value):
        if not (value and isinstance(value, dict | list)) or self.random.random() < 0.08:
            return self.random.choice([*_NUMBERS, *_VALUES, [value], [value, value]])
        changed = value.copy()
        keys = list(value) if isinstance(value, dict) else range(len(value))
        key, way = self.random.choice(keys), self.random.random()
        if way < 0.05:
            del changed[key]
        else:
            changed[key] = value[self.random.choice(keys)] if way < 0.1 else self._value(value[key])
        return changed

    def _array(self, array, dtypes):
        if not array.size:  # Its other axes may be too long to loop over.
            return array
        way, changed = self.random.randrange(8), np.array(array)
        if way == 0:
            return changed.astype(self.random.choice(dtypes))
        if way == 1:
            return self.random.choice([changed[None], changed.T, changed.ravel(), np.array(changed.flat[0])])
        if way == 2:
            return changed.take(range(self.random.randrange(3)), axis=self.random.randrange(changed.ndim), mode="wrap")
        where = slice(None) if way == 3 else self.random.randrange(changed.size)
        with suppress(OverflowError):
            changed.flat[where] = self.random.choice([*_NUMBERS, np.nan, np.inf])
        return changed
