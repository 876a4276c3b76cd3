"""The local server behind `amble studio`."""
