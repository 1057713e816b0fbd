"""The addresses that are never fetched: private ones, and those that could act for the user."""

import re
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from itertools import pairwise
from urllib.parse import parse_qsl, unquote

from yarl import URL

from vaultdag.masking.shapes import find_by_context

# Endings of the names that only a local network, or Tor, can resolve.
_LOCAL_ENDINGS = (
    *(".corp", ".home", ".home.arpa", ".internal", ".intranet", ".lan", ".local"),
    *(".localdomain", ".localhost", ".onion", ".private", ".ts.net"),
)
# An IPv6 address in one of these ranges leads to the IPv4 address in its last four bytes.
_IPV4_CARRIERS = [ip_network(prefix) for prefix in ("::/96", "::ffff:0:0/96", "64:ff9b::/96")]

_ACTION_WORDS = frozenset(
    {
        *("accept", "activate", "activation", "approve", "callback", "cancel", "confirm"),
        *("confirmation", "deactivate", "decline", "delete", "invitation", "invite", "logoff"),
        *("logout", "magiclink", "optin", "optout", "redeem", "reject", "remove", "reset"),
        *("revoke", "rsvp", "signout", "subscribe", "trigger", "unsub", "unsubscribe"),
        *("validate", "verification", "verify", "webhook", "webhooks"),
    }
)
_MOST_WORDS_IN_AN_ACTION = 3  # `reset-my-password` is an action; a longer name is an article's.

_SECRET_WORDS = frozenset(
    {
        *("apikey", "auth", "code", "credential", "hash", "hmac", "jwt", "key", "nonce", "otp"),
        *("pass", "passwd", "password", "pwd", "secret", "session", "sessionid", "sid", "sig"),
        *("signature", "ticket", "token", "accesstoken", "authtoken"),
    }
)
# These parameters have long random values that only say where a visitor came from, or what to play.
_HARMLESS_PARAMETER = re.compile(r"utm_\w+|fbclid|gclid|igshid|list")
# A long run of letters and digits that has some of each, or a UUID.
_RANDOM_VALUE = re.compile(
    r"(?i)(?<![a-z0-9])(?=[a-z]*+[0-9])(?=[0-9]*+[a-z])[a-z0-9]{16}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}"
)
_EXTENSION = re.compile(r"\.\w{2,4}\Z")
# One word of a name such as `resetPassword` or `API_KEY`.
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def could_act_for_user(url: URL) -> bool:
    """Return whether fetching an address might log in, unsubscribe, confirm or the like."""
    if url.raw_user is not None or url.raw_password is not None:
        return True
    if any(find_by_context(str(url))):  # such as a chat's webhook, or a bot's token in a path
        return True
    host_label, _, _ = (url.host or "").partition(".")
    segments = re.split("[/;]", unquote(url.raw_path))
    if any(_names_action(segment) for segment in (host_label, *segments)):
        return True
    parameters = parse_qsl(url.raw_query_string.replace(";", "&"), keep_blank_values=True)
    return any(_is_risky_parameter(name, value) for name, value in parameters)


def _is_risky_parameter(name: str, value: str) -> bool:
    """Return whether a parameter of a query holds a token, or asks for an action."""
    if _HARMLESS_PARAMETER.fullmatch(name):
        return False
    if not _SECRET_WORDS.isdisjoint(_split_words(name)):
        return True
    is_search = name in ("q", "query", "search")
    asks_for_action = _names_action(name) or (_names_action(value) and not is_search)
    return asks_for_action or bool(_RANDOM_VALUE.search(f"{name} {value}"))


@lru_cache(maxsize=256)
def _names_action(text: str) -> bool:
    """Return whether a short name such as `opt-out` or `resetPassword.php` is that of an action."""
    words = _split_words(_EXTENSION.sub("", text))
    if len(words) > _MOST_WORDS_IN_AN_ACTION:
        return False
    joined_pairs = (first + second for first, second in pairwise(words))
    return not _ACTION_WORDS.isdisjoint([*words, *joined_pairs])


def _split_words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def is_local_name(host: str) -> bool:
    """Return whether a host's name has a meaning only on some local network."""
    name = host.lower().removesuffix(".")
    return name.endswith(_LOCAL_ENDINGS) or not ("." in name or ":" in name)


@lru_cache(maxsize=256)
def is_private(address: str) -> bool:
    """Return whether an IP address is anything but a public host's."""
    ip = ip_address(address.partition("%")[0])
    if isinstance(ip, IPv6Address):
        if any(ip in carrier for carrier in _IPV4_CARRIERS):
            ip = IPv4Address(ip.packed[-4:])
        elif ip.sixtofour:
            ip = ip.sixtofour
        elif ip.is_site_local or ip.teredo:
            return True
    return not ip.is_global or ip.is_multicast or ip.is_reserved
