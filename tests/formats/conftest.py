import pytest

from amble.generated.actor import generated_take


@pytest.fixture(scope="session")
def walk():
    """A second of the generated actor's walk, at 30 Hz."""
    return generated_take("walk").clip[120:180:2]


@pytest.fixture(scope="session")
def mannequin(data):
    return data / "mannequin" / "AnimationLibrary_Godot_Standard.gltf"
