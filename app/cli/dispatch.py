"""Read the arguments, and find the work that they ask for."""

from ...dsl.diagnostics import RulewrightError
from . import asking, checking, editing, playing, publishing, serving, starting  # noqa: F401
from .program import Work, app

_HELP_ORDER = "init check test ask explain graph diff faq simulate play serve lsp mcp schema compile"
app.registered_commands.sort(
    key=lambda each: _HELP_ORDER.split().index(each.name or getattr(each.callback, "__name__", ""))
)


def work_for(arguments: list[str]) -> Work:
    try:
        work = app(arguments or ["--help"], prog_name="rulewright", standalone_mode=False, obj=arguments)
    except Exception as error:
        # Where the class of usage errors lives depends on the version of typer.
        if not hasattr(error, "format_message"):
            raise
        command = getattr(getattr(error, "ctx", None), "command_path", "rulewright")
        message = error.format_message()
        stop = "" if message.endswith((".", "?")) else "."
        raise RulewrightError(f"{message}{stop} See '{command} --help'.") from None
    # Help and the version are shown already, and give only a status.
    return work if callable(work) else lambda: work
