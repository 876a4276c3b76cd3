import pytest

import amble
from tests.learned.small_actor import baked_actor


@pytest.fixture(scope="session")
def exact():
    return baked_actor()


@pytest.fixture(scope="session")
def learned(exact):
    return amble.learn(exact, steps=750)
