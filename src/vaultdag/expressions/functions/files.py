"""The functions that make files and links, and their methods."""

from vaultdag.expressions.comparison import identify, is_within_tag
from vaultdag.expressions.conversion import to_text
from vaultdag.expressions.functions.arguments import Caller, require_link, require_text
from vaultdag.expressions.values import File, Link, Value
from vaultdag.text import fold


def make_link(caller: Caller, target: Value, label: Value = None) -> Value:
    """Return a link to a file or a name, which shows `label` if that is given."""
    if target is None:
        return None
    link = require_link(target, caller.path)
    return link if label is None else Link(link.text, link.source, to_text(label))


def find_file(caller: Caller, target: Value) -> Value:
    """Return the file that a link, a path or a name reaches, or null if there is none."""
    if target is None:
        return None
    if isinstance(target, File):
        return File(target.path)
    link = require_link(target, caller.path)
    path = caller.vault.resolve(link.target, link.source) if link.text else None
    return File(path) if path else None


def links_to(caller: Caller, link: Link, target: Value) -> Value:
    """Return whether the file that a link reaches has a link to `target`."""
    file = find_file(caller, link)
    return isinstance(file, File) and has_link(caller, file, target)


def has_link(caller: Caller, file: File, target: Value) -> Value:
    """Return whether a file links to, or embeds, a file or a name."""
    if target is None:
        return False
    vault = caller.vault
    wanted = identify(
        target if isinstance(target, File) else require_link(target, file.path), vault
    )
    return any(identify(link, vault) == wanted for link in vault.list_links(file.path))


def has_property(caller: Caller, file: File, name: Value) -> Value:
    """Return whether a file has a property, even an empty one."""
    wanted = require_text(name).lower()
    return any(own.lower() == wanted for own in caller.vault.list_property_names(file.path))


def has_tag(caller: Caller, file: File, *tags: Value) -> Value:
    """Return whether a file has one of some tags, or a tag that is nested beneath one."""
    wanted = []
    for tag in tags:
        group = tag if isinstance(tag, list) else [tag]
        wanted += [require_text(name) for name in group if name is not None]
    own_tags = caller.vault.list_tags(file.path)
    return any(is_within_tag(own, name) for own in own_tags for name in wanted)


def is_in_folder(caller: Caller, file: File, folder: Value) -> Value:
    """Return whether a file is in a folder, or in one beneath it."""
    name = fold(require_text(folder)).strip("/")
    return not name or fold(file.path).startswith(f"{name}/")
