"""Reading and writing files, with errors that a user can act on."""

import os
import re
import secrets
import shutil
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import charset_normalizer

from amble.errors import FileError
from amble.memory import shortage

PathLike = str | os.PathLike[str]
PARTIAL_SUFFIX = ".partial"

# Not cp932: its extra lead bytes are the ö, ü and ñ of cp1252, which would then be taken for Japanese.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "shift_jis"]
# The whole file must decode, but only samples are judged. Longer ones make UTF-8 with many accents look garbled.
_SAMPLES = 2
_SAMPLE_BYTES = 64


def system_name(name: str) -> str:
    """A file's name that was stored as text, in a form that opens it under an ASCII locale too."""
    try:
        os.fsencode(name)
    except UnicodeEncodeError:
        return os.fsdecode(name.encode(errors="replace"))
    return name


def storable(name: str) -> str:
    """Bytes that are not valid text arrive as surrogates, which no file can store."""
    # Under an ASCII locale, so does every accent in a file's name or an argument.
    with suppress(UnicodeError):
        name = name.encode(errors="surrogateescape").decode()
    return re.sub("[\ud800-\udfff]", "_", name)


def _system_path(path: PathLike) -> Path:
    name = os.fspath(path)
    if "\0" in name:
        raise FileError(name.replace("\0", "?"), "a file's name cannot hold a zero byte.")
    return Path(system_name(name))


def real_path(path: PathLike) -> Path:
    """Where a write to `path` lands."""
    return Path(os.path.realpath(_system_path(path)))


def read_bytes(path: PathLike, *, limit: int | None = None, growth: float = 2) -> bytes:
    """The file's content, refused before it is read if it is longer than `limit` bytes.

    `growth` is how many times its size the reader will need in memory.
    """
    file = _system_path(path)
    try:
        if file.is_dir():
            raise FileError(path, "this is a folder, but a file is needed.")
        size = file.stat().st_size
        if limit is not None and size > limit:
            raise FileError(path, f"this file has {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB.")
        if problem := shortage(size * growth):
            raise FileError(path, f"reading its {size / 1e6:,.0f} MB {problem}. Split the file.")
        return file.read_bytes()
    except FileNotFoundError:
        raise FileError(path, "there is no such file.") from None
    except OSError as error:
        raise FileError(path, f"it cannot be read: {error.strerror}.") from None


def decode_text(data: bytes, origin: object) -> str:
    """Text as editors save it, with every line ending as a newline. `origin` names its file in an error."""
    match = charset_normalizer.from_bytes(
        data, steps=_SAMPLES, chunk_size=_SAMPLE_BYTES, cp_isolation=_ENCODINGS
    ).best()
    if match is None:
        raise FileError(origin, "it is damaged, or is not text in a known encoding. Save it again as UTF-8.")
    text = str(match)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff")


def read_text(path: PathLike, *, limit: int | None = None, growth: float = 12) -> str:
    return decode_text(read_bytes(path, limit=limit, growth=growth), path)


def parse_toml(text: str) -> dict[str, Any]:
    """As `tomllib.loads`, but a number too long for a message to show raises `ValueError` in any base."""
    fields = tomllib.loads(text)
    repr(fields)  # Python limits the digits that it reads only in decimal.
    return fields


def check_writable(path: PathLike) -> None:
    """Refuse a hopeless output path before the long work that would fill it."""
    target = _system_path(path)
    if os.path.isdir(target):  # noqa: PTH112 (Path's raises for a name that is too long)
        raise FileError(path, "this is a folder. Give the name of a file to write.")
    if os.access(target, os.F_OK) and not target.is_file():
        raise FileError(path, "this is a device or a pipe. Give the name of a file to write.")
    if os.access(target, os.F_OK) and not os.access(target, os.W_OK):
        raise FileError(path, "this file is read-only. Make it writable, or give another name.")
    existing = next((folder for folder in target.absolute().parents if os.access(folder, os.F_OK)), None)
    if existing is None:
        raise FileError(path, "it cannot be written, since there is no such drive.")
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise FileError(path, f"it cannot be written, since {existing} is not a folder that you may write to.")


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A stream that replaces `path` once it is whole, so that a failure leaves the old file as it was."""
    check_writable(path)
    target = real_path(path)
    # A character takes up to 4 of the 255 bytes that a name may have.
    partial = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}{PARTIAL_SUFFIX}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as stream:
            with suppress(OSError):
                shutil.copymode(target, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
    except OSError as error:
        raise FileError(path, f"it cannot be written: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def write_bytes(path: PathLike, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)


def write_text(path: PathLike, text: str) -> None:
    write_bytes(path, storable(text).encode())
