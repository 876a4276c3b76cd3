"""Motion matching: recipes, baking, models and the characters that play them."""
