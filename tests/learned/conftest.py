import pytest

import amble
from tests.learned.small_actor import baked_actor


@pytest.fixture(scope="session")
def exact():
    return baked_actor()


@pytest.fixture(scope="session")
def coded(exact):
    return amble.learn(exact, steps=300)


@pytest.fixture(scope="session")
def projected(exact):
    return amble.learn(exact, steps=750, stage="projector")


@pytest.fixture(params=["coded", "projected"])
def learned(request):
    """Each stage that leaves no database."""
    return request.getfixturevalue(request.param)
