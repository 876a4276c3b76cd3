"""Errors, as the page shows them."""

import logging

from pydantic import ValidationError

from amble.errors import AmbleError
from amble.studio.messages import first_problem

_log = logging.getLogger("amble.studio")


def explain(error: Exception) -> str:
    """An error that bad input does not explain is also logged, as the bug that it is."""
    if isinstance(error, AmbleError):
        return str(error)
    if isinstance(error, ValidationError):
        return f"This request cannot be used. {first_problem(error)}"
    _log.error("The studio met a bug, and carries on.", exc_info=error)
    return f"This is a bug in amble, and the terminal has the details. {type(error).__name__}: {error}"
