"""Editing vaultdag.toml, while keeping its comments, line endings and byte-order mark."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from vaultdag.errors import ConfigError
from vaultdag.index.index import Index
from vaultdag.sources.config import FILE_NAME
from vaultdag.sources.shared_state import read_state
from vaultdag.write.edit import Change

if TYPE_CHECKING:
    from tomlkit import TOMLDocument


def rewrite_settings(index: Index, edit: Callable[["TOMLDocument"], None]) -> Change:
    """Return the change that `edit` makes to vaultdag.toml, which is created if need be."""
    import tomlkit  # slow to import

    before = read_state(index.files, FILE_NAME)
    data = before or b""
    text = data.decode("utf-8-sig")
    byte_order_mark = data.removesuffix(text.encode())
    newline = "\r\n" if "\r\n" in text else "\n"
    try:
        document = tomlkit.parse(text.replace("\r\n", "\n"))
    except ValueError as error:
        raise ConfigError(f"{FILE_NAME}: {error}") from None

    unedited = tomlkit.dumps(document)
    edit(document)
    edited = tomlkit.dumps(document)
    if edited == unedited:
        return Change(FILE_NAME, before, before)
    return Change(FILE_NAME, before, byte_order_mark + edited.replace("\n", newline).encode())
