"""Running the code of plugins, and collecting their rules."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from importlib import import_module
from types import ModuleType

from vaultdag.errors import PluginError
from vaultdag.plugin.identity import identify_module
from vaultdag.plugin.running import PluginRule, describe_exception
from vaultdag.sources.entry_points import EntryPoint
from vaultdag.syntax.facts import checksum


def load_rules(
    entry_points: Iterable[EntryPoint], files: Iterable[str], folders: Sequence[str]
) -> list[PluginRule]:
    """Return the rules of some entry points and files, which may import only from `folders`.

    Raise `PluginError` for a plugin that cannot be loaded, or that has no rule.
    """
    rules: dict[PluginRule, str] = {}  # each with the identity of the plugin that names it
    distinct_files = {os.path.realpath(file): file for file in files}
    with _importing_from(folders):
        for entry_point in entry_points:
            rules |= _load_entry_point(entry_point)
        for file in distinct_files.values():
            rules |= _load_file(file)
    return [_add_to_identity(rule, identity) for rule, identity in rules.items()]


def _load_entry_point(entry_point: EntryPoint) -> dict[PluginRule, str]:
    """Return the rules of the module, or the rule or list, that an entry point names."""
    name = f'"{entry_point.name}" of the package {entry_point.package}'
    with _naming_failures(name, entry_point.module):
        found: object = import_module(entry_point.module)
        for attribute in entry_point.attributes:
            found = getattr(found, attribute)
    return dict.fromkeys(_collect_rules(name, found), identify_module(entry_point.module))


def _load_file(file: str) -> dict[PluginRule, str]:
    """Return a file's rules. It is compiled afresh, so no bytecode is left beside it or trusted."""
    with PluginError.for_os_errors(f"the plugin {file}"), open(file, "rb") as opened:
        source = opened.read()
    location = os.path.abspath(file)
    module = ModuleType(f"vaultdag_plugin_{checksum(os.fsencode(location)).hex()}")
    module.__file__ = location
    sys.modules[module.__name__] = module  # where dataclasses and `identify_module` look for it
    with _naming_failures(file, module.__name__):
        exec(compile(source, location, "exec"), vars(module))
    return dict.fromkeys(_collect_rules(file, module), checksum(source).hex())


def _collect_rules(name: str, found: object) -> list[PluginRule]:
    """Return the rules that an object is, or that a module or a list holds."""
    members = list(vars(found).values()) if isinstance(found, ModuleType) else [found]
    rules: list[PluginRule] = []
    for member in members:
        items = member if isinstance(member, list | tuple) else [member]
        rules.extend(item for item in items if isinstance(item, PluginRule))
    if not rules:
        raise PluginError(f'the plugin {name} has no rules; mark each with @rule("its-name")')
    return rules


def _add_to_identity(rule: PluginRule, identity: str) -> PluginRule:
    """Return a rule that also changes with its plugin, which may have had a library make it."""
    extended = copy(rule)
    extended.identity += identity
    return extended


@contextmanager
def _naming_failures(name: str, module: str) -> Iterator[None]:
    """Raise `PluginError` in place of whatever a plugin's code raises as it is loaded."""
    try:
        yield
    except (Exception, SystemExit) as error:
        cause = describe_exception(error, module)
        raise PluginError(f"the plugin {name} cannot be loaded: {cause}") from error


@contextmanager
def _importing_from(folders: Sequence[str]) -> Iterator[None]:
    """Take every other folder off `sys.path` for the length of a block."""
    others = [(number, folder) for number, folder in enumerate(sys.path) if folder not in folders]
    sys.path[:] = folders
    try:
        yield
    finally:
        for number, folder in others:
            sys.path.insert(number, folder)
