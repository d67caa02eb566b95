"""Bounds on input, each well above real use. Past one, the text is refused with the code `limit`."""

FILE_BYTES = 20_000_000
LINE_CHARACTERS = 10_000
SENTENCE_TOKENS = 120
NESTING = 20
NUMBER_DIGITS = 15
DICE = 100
DIE_SIDES = 1000
UNKNOWN_VALUES = 1000
SQUARES = 2500
PARSES = 2000
# Readings tried for one line, with its keywords, its rewordings and the search for its fault.
READINGS = 30_000
# Things named or picked in one block, once its keywords are written out.
NAMES = 20_000
# Card tables, and the YAML of a manifest.
ROWS = 100_000
COLUMNS = 1000
CELLS = 2_000_000
WORKBOOK_BYTES = 100_000_000
ALIAS_VALUES = 100_000
