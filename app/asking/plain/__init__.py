"""Read a question in plain words as a situation, run it, and answer only if nothing unsaid could change the answer."""
