"""Everything, other than its files, that decides what a vault means."""

from typing import NamedTuple

from vaultdag.sources.config import Config, load_config
from vaultdag.sources.discovery import find_repository_top
from vaultdag.sources.obsidian import ObsidianSettings, load_obsidian


class Settings(NamedTuple):
    """A vault's settings from vaultdag.toml and from Obsidian, and where its repository is."""

    config: Config = Config()
    obsidian: ObsidianSettings = ObsidianSettings()
    repository: str | None = None  # the path up to the top of its git repository, such as "../"
    declared_only: bool = False  # whether only notes that declare a key are nodes, as in neuro


# How neuro sees a vault: no configuration applies.
NEURO_SETTINGS = Settings(declared_only=True)


def load_settings(root: str) -> Settings:
    """Read a vault's settings from disk. Raise ConfigError if vaultdag.toml is wrong."""
    return Settings(load_config(root), load_obsidian(root), find_repository_top(root))
