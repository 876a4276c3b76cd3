"""`amble.score`: how well a character steers, and what motion it lacks."""
