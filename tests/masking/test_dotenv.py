import pytest

from vaultdag.masking.dotenv import find_dotenv_values
from vaultdag.masking.file_secrets import FileSecrets


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("\ufeffFOO=abc\r\n\r\nBAR=\r\n", "\ufeffFOO=•••\r\n\r\nBAR=\r\n"),
        ("export FOO = two words  # why", "export FOO = •••"),
        ("# Mail\n# FOO=abc\n", "# Mail\n# FOO=•••\n"),
        ('FOO="a\\"\nabc=\n# b"\nBAR=1', "FOO=•••\n•••\n•••\nBAR=•••"),
        ("FOO='never closed\nabc=", "FOO=•••\n•••"),
        ("a stray line\nabc==", "•••\n•••"),
    ],
)
def test_only_names_and_comments_are_shown(text, masked):
    secrets = FileSecrets(text, find_dotenv_values(text))

    assert secrets.masked == masked
