"""Keep other sites out: a page elsewhere can make a browser send requests to this computer."""

from __future__ import annotations

import re

from flask import Response, request
from werkzeug.exceptions import Forbidden

# Any port, since a tunnel may have its own. Any other name is how a site would pass itself off as this one.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' blob:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy allowed, no script can turn text into markup even by mistake.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def refuse_strangers() -> None:
    host = request.headers.get("Host", "")
    if not _OWN_HOST.fullmatch(host):
        raise Forbidden("The workbench answers only at 127.0.0.1 and localhost.")
    is_foreign = request.headers.get("Origin", f"http://{host}") != f"http://{host}"
    # A link from elsewhere may open the page, which holds nothing of the game.
    is_foreign |= request.path != "/" and request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    if is_foreign:
        raise Forbidden("The workbench answers only its own pages.")


def need_own_page() -> None:
    """A browser says where each POST comes from. One that says nothing may read, but not write."""
    if "Origin" not in request.headers or request.headers.get("Sec-Fetch-Site") != "same-origin":
        raise Forbidden("Only the workbench's own page can ask for a file to be written.")


def harden(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
