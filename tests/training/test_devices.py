"""Every training runs on a second device, and learns there what it learns on the CPU."""

import signal

import pytest
import torch

import amble
from amble.generated.actor import generated_take
from amble.posing.training import train_poser
from amble.training.budget import Budget
from tests.learned.small_actor import baked_actor
from tests.partner.couples import couple
from tests.training.second_device import NAME, SecondDevice


def assert_same_there(train):
    with SecondDevice() as device:
        there = bytes(train(device=NAME))
    assert set(device.backward_passes) == {True}
    assert there == bytes(train(device="cpu"))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda ones: ones @ torch.ones(2, 2), "two devices"),
        (torch.nn.Linear(2, 2), "two devices"),
        (lambda ones: torch.ones(2)[ones[0].long()], "two devices"),
        (lambda ones: ones.numpy(), "cannot become an array"),
        (lambda ones: ones.double(), "no float64"),
        (torch.linalg.qr, "no linalg_qr"),
    ],
)
def test_the_pretend_device_refuses_what_a_real_one_would(fault, message):
    with SecondDevice(), pytest.raises((RuntimeError, TypeError), match=message):
        fault(torch.ones(2, 2, device=NAME))


@pytest.mark.parametrize(("stage", "stopped_in"), [("codebook", "codebook"), ("projector", "stepper")])
def test_learning_resuming_and_starting_from_an_earlier_model(tmp_path, stage, stopped_in):
    exact = baked_actor(["walk", "stand"], {"mirror": False})

    def interrupt(task, done, _):
        if stopped_in in task and done > 0.4:
            signal.raise_signal(signal.SIGINT)

    def train(device):
        options = {"steps": 12, "stage": stage, "device": device, "checkpoint": tmp_path / device}
        with pytest.raises(KeyboardInterrupt):
            amble.learn(exact, progress=interrupt, **options)
        return amble.learn(exact, steps=6, stage="stepper", device=device, start_from=amble.learn(exact, **options))

    assert_same_there(train)


@pytest.mark.parametrize("method", ["any", "paper"])
def test_a_poser(method):
    clips = [generated_take("walk").clip[100:300]]
    assert_same_there(lambda device: train_poser(clips, Budget(steps=3), method=method, device=device).to_bytes())


def test_a_partner_by_each_method(monkeypatch):
    monkeypatch.setattr("amble.partner.training.steps_for", lambda seconds: 3)
    pair = couple("walk_arcs", slice(0, 480, 2))
    assert_same_there(lambda device: amble.Partner.train([pair], solo=pair[1], device=device))
