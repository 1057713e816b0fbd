"""Everything but its files that decides what a vault means."""

from typing import NamedTuple

from vaultdag.sources.config import Config, load_config
from vaultdag.sources.discovery import repository_of
from vaultdag.sources.obsidian import Obsidian, load_obsidian


class Settings(NamedTuple):
    config: Config = Config()
    obsidian: Obsidian = Obsidian()
    repository: str | None = None  # the way up to the top of its git repository
    declared_only: bool = False  # as neuro sees it


NEURO = Settings(declared_only=True)  # no configuration applies


def load_settings(root: str) -> Settings:
    return Settings(load_config(root), load_obsidian(root), repository_of(root))
