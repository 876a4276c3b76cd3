"""From clips and a recipe to the tensors of a model. `bake.py` runs the stages in order."""
