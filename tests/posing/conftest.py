import pytest

from tests.posing.trained import actor_poser


@pytest.fixture(scope="session")
def poser():
    return actor_poser()


@pytest.fixture(scope="session")
def poser_file(poser, tmp_path_factory):
    path = tmp_path_factory.mktemp("posing") / "poser.amble"
    poser.save(path)
    return path
