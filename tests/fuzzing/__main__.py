"""Fuzzes the Python readers with atheris: `python -m tests.fuzzing FOLDER CPU_SECONDS [NAME ...]`.

An input is a reader's name, a newline and a file. Each kind of failure is printed once and kept in FOLDER/found.
"""

import gc
import os
import random
import sys
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path
from types import FunctionType

import atheris

from tests.fuzzing.mutations import Mutations
from tests.fuzzing.readers import READERS, attempt, seeds_of

# Only the readers are traced: tracing all of amble would halve the speed.
_TRACED = ["formats", "files", "gestures", "recipe", "posing", "playing.stick", "playing.path", "playing.terrain"]
_TRACED += ["model.database", "rigging.units", "motion.skeleton", "motion.positions"]
_LONGEST = 1_000_000
_SLOW = 6.0  # s of processor time for one file


def trace_readers():
    """Those that are imported by now. Atheris's import hook cannot see through an editable install's loader."""
    modules = tuple(f"amble.{name}" for name in _TRACED)
    for found in gc.get_objects():
        if type(found) is FunctionType and str(found.__module__).startswith(modules):
            atheris.instrument_func(found)


class Campaign:
    def __init__(self, folder, seconds, names):
        self.corpus, self.found, self.scratch = (folder / part for part in ("corpus", "found", "scratch"))
        for made in (self.corpus, self.found, self.scratch):
            made.mkdir(parents=True, exist_ok=True)
        self.spent, self.tried, self.failures, self.latest = dict.fromkeys(names, 0.0), Counter(), set(), {}
        for name in names:
            for number, seed in enumerate(seeds_of(name, self.scratch)):
                attempt(name, seed, self.scratch)  # A reader is imported at its first use.
                self.latest[name] = f"{name}\n".encode() + seed
                (self.corpus / f"{name}-{number}").write_bytes(self.latest[name])
        trace_readers()
        self.deadline = time.process_time() + seconds

    def mutate(self, data, _most, seed):
        # A slow reader, or one with a large corpus, would otherwise take all the time.
        behind = min(self.spent, key=self.spent.get)
        name, content = self._split(data)
        if self.spent.get(name, float("inf")) > self.spent[behind] + 2:
            name, content = self._split(self.latest[behind])
        mutations = Mutations(random.Random(seed), lambda data: atheris.Mutate(data, len(data) + 64))
        kind = READERS[name].mutation if seed % 5 else "text" if seed % 2 else "blind"
        with warnings.catch_warnings(action="ignore"):
            try:
                content = getattr(mutations, kind)(content)
            except Exception:  # The file is too broken to be taken apart.
                content = mutations.blind(content)
        return (f"{name}\n".encode() + content)[:_LONGEST]

    def run(self, data):
        name, content = self._split(data)
        began = time.process_time()
        clock = time.monotonic()  # for a reader that works in another process
        if began > self.deadline:
            self._finish()
        if name not in self.spent:
            return
        try:
            if attempt(name, content, self.scratch) and self.tried[name] % 4 == 0:
                self.latest[name] = data
        except Exception as error:
            self._keep(name, content, error)
        if time.process_time() - began > _SLOW:
            self._note(f"Slow-{name}", content, f"{time.process_time() - began:.0f} s")
        self.spent[name] += time.monotonic() - clock if name == "draco.glb" else time.process_time() - began
        self.tried[name] += 1

    @staticmethod
    def _split(data):
        name, _, content = data.partition(b"\n")
        return name.decode(errors="replace"), content

    def _keep(self, name, content, error):
        frames = traceback.extract_tb(error.__traceback__)
        place = [frame for frame in frames if "amble" in Path(frame.filename).parts][-1:] or frames[-1:]
        kind = f"{type(error).__name__}-{Path(place[0].filename).stem}-{place[0].lineno}-{name}"
        self._note(kind, content, f"{error!a:.150}")

    def _note(self, failure, content, detail):
        if failure not in self.failures:
            self.failures.add(failure)
            (self.found / failure).write_bytes(content)
            print(f"FOUND {failure}: {detail}", flush=True)

    def _finish(self):
        print(*(f"{name}: {count:,} files" for name, count in self.tried.items()), sep="\n")
        print(f"{self.tried.total():,} files, and {len(self.failures)} kinds of failure in {self.found}", flush=True)
        # libFuzzer takes any exception for a crash.
        os._exit(bool(self.failures))


campaign = Campaign(Path(sys.argv[1]), float(sys.argv[2]), sys.argv[3:] or list(READERS))
options = [f"-max_len={_LONGEST}", "-timeout=60", "-verbosity=0", f"-artifact_prefix={campaign.found}/"]
atheris.Setup([sys.argv[0], str(campaign.corpus), *options], campaign.run, custom_mutator=campaign.mutate)
atheris.Fuzz()
