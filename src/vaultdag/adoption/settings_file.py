"""Adding what `init` found to vaultdag.toml."""

from vaultdag.errors import ConfigError
from vaultdag.index.index import Index
from vaultdag.sources.config import FILE_NAME, Config
from vaultdag.sources.shared_state import read_state
from vaultdag.write.edit import Change


def plan_settings_change(index: Index, config: Config) -> Change:
    """Return the change that adds the input properties and roots of `config` to vaultdag.toml.

    The file is only added to. Its comments, line endings and byte-order mark are kept.
    """
    before = read_state(index.files, FILE_NAME)
    if config == index.config:
        return Change(FILE_NAME, before, before)

    import tomlkit  # It is slow to import, and often there is nothing to add.

    data = before or b""
    text = data.decode("utf-8-sig")
    byte_order_mark = data.removesuffix(text.encode())
    newline = "\r\n" if "\r\n" in text else "\n"
    try:
        document = tomlkit.parse(text.replace("\r\n", "\n"))
    except ValueError as error:
        raise ConfigError(f"{FILE_NAME}: {error}") from None

    def extend_list(key: str, old: tuple[str, ...], new: tuple[str, ...]) -> None:
        added = [value for value in new if value not in old]
        if not added:
            return
        written = document.get(key)
        if isinstance(written, list):
            written.extend(added)
        else:
            document[key] = list(new)

    extend_list("input-properties", index.config.input_properties, config.input_properties)
    extend_list("roots", index.config.roots, config.roots)
    new_text = tomlkit.dumps(document).replace("\n", newline)
    return Change(FILE_NAME, before, byte_order_mark + new_text.encode())
