"""Adding what `init` found to vaultdag.toml."""

from collections.abc import MutableMapping, Sequence
from typing import TYPE_CHECKING, Any

from vaultdag.index.index import Index
from vaultdag.sources.config import Config
from vaultdag.write.edit import Change
from vaultdag.write.settings_file import rewrite_settings

if TYPE_CHECKING:
    from tomlkit.items import Array

_MOST_ON_ONE_LINE = 8
_DEFAULTS_PER_LINE = 5


def plan_settings_change(index: Index, config: Config) -> Change:
    """Return the change that adds to vaultdag.toml whatever more `config` has.

    A list that is not written yet is written whole, so that its defaults are kept.
    """
    present = index.config
    lists = {
        "exclude": (present.exclude, config.exclude),
        "input-properties": (present.input_properties, config.input_properties),
        "roots": (present.roots, config.roots),
        "ignore-properties": (present.ignore_properties, config.ignore_properties),
        "ignore-sections": (present.ignore_sections, config.ignore_sections),
    }

    def extend_settings(document: MutableMapping[str, Any]) -> None:
        if config.allow_unwritten and not present.allow_unwritten:
            document["allow-unwritten"] = True
        for key, (old, new) in lists.items():
            added = [value for value in new if value not in old]
            if not added:
                continue
            written = document.get(key)
            if isinstance(written, list):
                written.extend(added)
            elif len(old) > _MOST_ON_ONE_LINE:
                document[key] = _write_below_defaults(old, added)
            else:
                document[key] = list(new)
                document[key].multiline(len(new) > _MOST_ON_ONE_LINE)

    return rewrite_settings(index, extend_settings)


def _write_below_defaults(defaults: Sequence[str], added: Sequence[str]) -> "Array":
    """Return a list in which a setting's many defaults stand apart from the values to add."""
    import tomlkit  # slow to import

    values = tomlkit.array()
    values.add_line(comment="The defaults, which this list would otherwise replace:")
    for start in range(0, len(defaults), _DEFAULTS_PER_LINE):
        values.add_line(*defaults[start : start + _DEFAULTS_PER_LINE])
    values.add_line(comment="Your own:")
    for value in added:
        values.add_line(value)
    values.add_line(indent="")
    return values
