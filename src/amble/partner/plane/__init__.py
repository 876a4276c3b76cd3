"""The experiment of Park and Lee: two points in a plane, one on a circle and one on a line."""
