"""Five characters on uneven ground: two cross it, one sits down, and two dance with each other.

amble bake examples/closing_scene.toml -o walker.amble
amble bake examples/dancers.toml --onto ../shared/data/mannequin -o dancer.amble
amble learn walker.amble -o walker-small.amble
amble learn dancer.amble -o dancer-small.amble
python examples/closing_scene.py walker-small.amble dancer-small.amble scene.gif
"""

import argparse

import numpy as np

import amble

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("walker", type=amble.Model.load, help='a model with the action "sit"')
parser.add_argument("dancer", type=amble.Model.load, help='a model of pairs, tagged "lead" and "follow"')
parser.add_argument("output")
parser.add_argument("--seconds", type=float, default=14)
given = parser.parse_args()

x, z = np.meshgrid(*[np.linspace(-10, 10, 201)] * 2)
# The hills die away toward the dancers.
ground = amble.Terrain(0.3 * np.sin(0.9 * x + 2.2) * np.cos(0.8 * z) * (1 - np.exp(-(x**2 + z**2) / 5)))
angles = np.linspace(0, 2 * np.pi, 60)
ring = amble.Path(np.column_stack([3.4 * np.sin(angles), 3.4 * np.cos(angles)]))
seat, seat_heading = (-0.4, float(ground((-0.4, 2.1))) + 0.5, 2.1), 1.6

walkers = amble.Crowd(
    given.walker, 3, ground=ground, position=[(0, 3.4), (0, -3.4), (-2.4, 0)], heading=[1.6, -1.6, 0.5]
)
dancers = amble.Crowd(given.dancer, 2, ground=ground, position=[(0, -0.4), (0, 0.4)], heading=[0, np.pi])
walkers.play("sit", 2, at=seat, heading=seat_heading)

recordings = [amble.Recording(crowd.model) for crowd in (walkers, dancers) for _ in range(len(crowd))]
couple = dancers.step(0)
for frame in range(round(given.seconds * 60)):
    if frame == 9 * 60:
        walkers.release(2)
    others = walkers.step(1 / 60, path=[ring, ring, None], speed=1.2)
    # Each dancer's only goal is the other's last pose.
    couple = dancers.step(1 / 60, partner=couple[[1, 0]], tags=[["lead"], ["follow"]])
    for recording, pose in zip(recordings, [*others, *couple], strict=True):
        recording.add(pose)

clips = [recording.clip for recording in recordings]
amble.save(given.output, clips, ground=ground, props=[(*seat, 0.4, seat_heading)], size=(720, 400))
