"""What each phrase means: the builders that the prelude names, one module for each part of speech."""

import importlib
import pkgutil

# Importing a module registers its builders.
for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
