"""The last guard on a tracked filter, behind the check of its text."""

import pytest

from vaultdag.errors import UsageError
from vaultdag.ledger.view_rows import RepeatableVault
from vaultdag.queries.query import parse_filter
from vaultdag.queries.views import Selection


@pytest.mark.parametrize("source", ["now()", "today()", 'date("2031-04-09").relative()'])
def test_a_filter_cannot_read_the_clock(vault, source):
    index = vault.write({"A.md": ""}).api.live().index
    selection = Selection(parse_filter(source), RepeatableVault(index))

    with pytest.raises(UsageError, match="it reads the clock"):
        selection.matches("A.md")
