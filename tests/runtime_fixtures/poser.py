from tests.posing.trained import actor_poser


def write(folder):
    actor_poser().save(folder / "poser.amble")
