"""What passes between the server and the page.

The page sends JSON text. The server sends a packet: the length of a JSON header (32 bits, little-endian), the header,
and then the arrays that it points to, each on a multiple of four bytes.
"""

import json
import math
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from amble.errors import AmbleError

MAX_REQUEST_BYTES = 1_000_000
_ARRAY_KEY = "$array"
_ARRAY_TYPES = {"f": "<f4", "i": "<i4", "u": "<i4", "b": "|u1"}


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    call: str
    """"tab.method"."""
    args: dict[str, Any] = {}
    id: int | None = None
    """Comes back with the reply. A request without one is answered only if it fails."""


def parse_request(text: str | None) -> Request:
    if text is None:
        raise AmbleError("The studio takes JSON text, not binary messages.")
    if len(text) > MAX_REQUEST_BYTES:
        raise AmbleError(f"This message has {len(text):,} characters, and the limit is {MAX_REQUEST_BYTES:,}.")
    try:
        return Request.model_validate_json(text)
    except ValidationError as error:
        raise AmbleError(f"This message is not a request: {first_problem(error)}") from None


def first_problem(error: ValidationError) -> str:
    problem = error.errors(include_url=False, include_input=False)[0]
    place = ".".join(str(part) for part in problem["loc"])[:200]
    return f"{place}: {problem['msg']}." if place else f"{problem['msg']}."


def pack(message: Mapping[str, Any]) -> bytes:
    """In the page, float arrays are flat Float32Arrays, integer ones Int32Arrays, and masks and bytes Uint8Arrays."""
    payload = bytearray()
    header = json.dumps(_plain(message, payload), separators=(",", ":")).encode()
    header += b" " * (-len(header) % 4)
    return b"".join((struct.pack("<I", len(header)), header, payload))


def _plain(value: Any, payload: bytearray) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item, payload) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, payload) for item in value]
    if isinstance(value, bytes):
        return _append(np.frombuffer(value, np.uint8), payload)
    if isinstance(value, np.ndarray):
        return _append(value.astype(_ARRAY_TYPES[value.dtype.kind], copy=False), payload)
    if isinstance(value, np.generic):
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _append(array: np.ndarray[Any, Any], payload: bytearray) -> dict[str, Any]:
    pointer = {_ARRAY_KEY: [array.dtype.name, len(payload), array.size]}
    payload += array.tobytes()
    payload += bytes(-len(payload) % 4)
    return pointer
