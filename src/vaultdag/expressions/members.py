"""What `value.name` and `value[key]` give, for each type of value."""

from collections.abc import Callable, Mapping

from vaultdag.expressions.conversion import to_text
from vaultdag.expressions.dates import count_units
from vaultdag.expressions.errors import EvaluationError
from vaultdag.expressions.values import Date, Duration, File, Link, Tag, Value, Vault, name_type
from vaultdag.syntax.file_names import folder_of, name_of, without_md

# The fields of a file that differ from one copy of a vault to the next.
STATUS_FIELDS = ("size", "ctime", "mtime")

_DATE_FIELDS = ("year", "month", "day", "hour", "minute", "second")


def get_member(owner: Value, key: Value, vault: Vault) -> Value:
    """Return a field, an object's member, or the item at an index. Null's members are all null."""
    if owner is None or key is None:
        return None
    if isinstance(owner, list | str) and isinstance(key, float):
        is_in_range = key.is_integer() and -len(owner) <= key < len(owner)
        return owner[int(key)] if is_in_range else None
    name = to_text(key)
    match owner:
        case File() if name in FILE_FIELDS:
            return FILE_FIELDS[name](vault, owner.path)
        case Mapping():
            return _look_up(owner, name)
        case list() if name == "length":
            return float(len(owner))
        case str() | Link() if name == "length":
            text = owner.text if isinstance(owner, Link) else owner
            return len(text.encode("utf-16-le", "surrogatepass")) / 2  # as JavaScript counts
        case Date() if name in _DATE_FIELDS:
            return float(getattr(owner.moment, name))
        case Date() if name == "millisecond":
            return float(owner.moment.microsecond // 1000)
        case Duration() if (count := count_units(owner, name.removesuffix("s"))) is not None:
            return count
    raise EvaluationError(f'Cannot find "{name}" on type {name_type(owner)}')


def _look_up(members: Mapping[str, Value], name: str) -> Value:
    """Return the member with exactly this name, or else with it in another letter case."""
    if name in members:
        return members[name]
    for key, value in members.items():
        if key.lower() == name.lower():
            return value
    return None


def read_properties(vault: Vault, path: str) -> Value:
    """Return all of a file's properties, as an object."""
    return {name: vault.get_property(path, name) for name in vault.list_property_names(path)}


def _split_extension(path: str) -> tuple[str, str]:
    """Return a file's name without its extension, and that extension without its dot."""
    basename, has_dot, extension = name_of(path).rpartition(".")
    return (basename, extension) if has_dot else (extension, "")


def _list_backlinks(vault: Vault, path: str) -> Value:
    sources = vault.list_backlinks(path)
    return [Link(source, path, _split_extension(source)[0]) for source in sources]


def _read_size(vault: Vault, path: str) -> Value:
    status = vault.read_status(path)
    return float(status.size) if status else None


def _read_creation_time(vault: Vault, path: str) -> Value:
    status = vault.read_status(path)
    return Date(status.created, has_time=True) if status else None


def _read_modification_time(vault: Vault, path: str) -> Value:
    status = vault.read_status(path)
    return Date(status.modified, has_time=True) if status else None


FILE_FIELDS: dict[str, Callable[[Vault, str], Value]] = {
    "file": lambda _, path: File(path),
    "name": lambda _, path: without_md(name_of(path)),
    "fullname": lambda _, path: name_of(path),
    "basename": lambda _, path: _split_extension(path)[0],
    "ext": lambda _, path: _split_extension(path)[1].lower(),
    "path": lambda _, path: path,
    "folder": lambda _, path: folder_of(path).removesuffix("/") or "/",
    "size": _read_size,
    "ctime": _read_creation_time,
    "mtime": _read_modification_time,
    "tags": lambda vault, path: [Tag(f"#{tag}") for tag in vault.list_tags(path)],
    "links": lambda vault, path: list(vault.list_links(path)),
    "embeds": lambda vault, path: list(vault.list_embeds(path)),
    "backlinks": _list_backlinks,
    "properties": read_properties,
}
