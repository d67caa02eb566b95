"""What every command hands back: results, their places in the text, and the ways of writing them."""
