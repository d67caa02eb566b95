"""IR back to English."""

# Importing a module registers its wordings.
from . import mechanisms as mechanisms
