"""What a game needs to play a model: the runtime's source, its bindings, and a page."""
