"""The motion that the studio is opened on: its recipe, its edits, and the model that they bake to."""
