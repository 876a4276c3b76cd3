"""What `torchrun` tells the processes that it starts."""

import os


def launch_number(name: str, alone: int) -> int:
    """RANK, LOCAL_RANK or WORLD_SIZE, or `alone` where no launcher started this process."""
    launched = "RANK" in os.environ and "MASTER_ADDR" in os.environ
    return int(os.environ.get(name, alone)) if launched else alone


def is_first_process() -> bool:
    """Whether this is the process that should write files and print."""
    return launch_number("RANK", 0) == 0
