"""Turning an address as it was written into the one that a browser would ask for."""

import re
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import quote, urljoin, urlsplit

from yarl import URL

_SENT_AS_WRITTEN = "%/?:@!$&'()*+,;=~[]|"
# The last label of a host such as `127.1` or `0x7f.0.0.0x1`, which resolvers read as a number.
_NUMERIC_ENDING = re.compile(r"(?:\A|\.)(?:\d+|0x[0-9a-f]*)\.?\Z")
# A `.` or `..` in a path, which a browser resolves before it asks.
_DOT_SEGMENT = re.compile(r"/\.\.?(?:/|\Z)")


def parse_address(address: str, *, base: URL | None = None) -> URL:
    """Return an address, which may be relative to `base`, in ASCII and without its fragment.

    Raise ValueError if it is not a valid `http` or `https` address.
    """
    if base is not None:
        address = urljoin(str(base), address)
    url = URL(address)
    if url.scheme not in ("http", "https") or not url.raw_host or ".." in (url.host or ""):
        raise ValueError("it is not a web address")
    if _NUMERIC_ENDING.search(url.raw_host) and not is_ip_address(url.raw_host):
        raise ValueError("programs disagree on which host it means")
    # yarl would undo escapes such as `%40`, and some servers then answer 404.
    written = urlsplit(address)
    return URL.build(
        scheme=url.scheme,
        authority=url.raw_authority,
        path=url.raw_path if _DOT_SEGMENT.search(url.raw_path) else _escape(written.path or "/"),
        query_string=_escape(written.query),
        encoded=True,
    )


@lru_cache(maxsize=256)
def is_ip_address(host: str) -> bool:
    """Return whether a host is given by its number, in the usual form."""
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _escape(text: str) -> str:
    return quote(text, safe=_SENT_AS_WRITTEN, errors="surrogateescape")
