"""Rulewright compiles a tabletop game's rules and card text, and answers questions by running them.

The names in `__all__` are the whole public API.
"""

# Nothing is imported until it is used, since the command line cannot deal with Ctrl-C until this file has run.
TYPE_CHECKING = False
# These imports are absolute because pytest imports this file by its path.
if TYPE_CHECKING:
    from rulewright.app.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name == "openspiel":
            from importlib import import_module

            return import_module("rulewright.openspiel")
        from rulewright.app import api

        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'rulewright' has no attribute '{name}'")
        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*globals(), *__getattr__("__all__")]
