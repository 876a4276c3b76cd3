"""Motion that amble makes up itself, with known contacts and speeds. It serves the demo and the tests."""
