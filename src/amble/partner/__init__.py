"""Learning how one character answers another."""
