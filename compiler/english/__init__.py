"""The phrases of English and of a game's own words, and the chart that matches tokens against them."""
