import re

from amble.native.library import _library
from tests.compatibility.surface import HEADER, SNAPSHOT, surface

PROMISED = SNAPSHOT.read_text(encoding="utf-8").splitlines()


def test_all_that_was_offered_still_is():
    offered = set(surface())
    assert [line for line in PROMISED if line not in offered] == []


def test_nothing_is_offered_by_accident():
    new = [line for line in surface() if line not in PROMISED]
    assert new == [], "These would be kept for ever. If that is meant: python -m tests.compatibility.surface"


def test_the_library_has_every_function_of_the_header():
    declared = re.findall(r"AMBLE_API [^;(]*?(amble_\w+)\(", HEADER.read_text(encoding="utf-8"))
    assert "amble_crowd_step" in declared
    assert [name for name in declared if not hasattr(_library(), name)] == []
