import pytest

from tests.partner.couples import couple, walking_partner


@pytest.fixture(scope="session")
def partner():
    return walking_partner()


@pytest.fixture(scope="session")
def unseen():
    return couple("walk", slice(420))
