import logging


def test_it_names_the_vault_the_settings_and_the_cache(vault):
    vault.write({"vaultdag.toml": "", "A.md": "text"})

    said = vault.run("lint", "--verbose").err

    assert f"vault: {vault.root}" in said
    assert f"settings: {vault.root / 'vaultdag.toml'}" in said
    assert "index.sqlite" in said


def test_it_names_only_the_files_that_are_read_again(vault, settled):
    vault.write({"Edited.md": "one", "Untouched.md": "two"}).run("lint")
    vault.write({"Edited.md": "one more"})

    said = vault.run("lint", "--verbose").err

    assert "Edited.md" in said
    assert "Untouched.md" not in said


def test_it_changes_no_result_and_ends_with_the_run(vault):
    vault.write({"A.md": "[[Nowhere]]"})

    verbose = vault.run("lint", "--verbose", "--no-cache")
    quiet = vault.run("lint", "--no-cache")

    assert "cache: not used" in verbose.err
    assert verbose.out == quiet.out
    assert quiet.err == ""


def test_a_program_gets_the_same_log_through_logging(vault, caplog):
    with caplog.at_level(logging.INFO, logger="vaultdag"):
        vault.api.lint()

    assert f"vault: {vault.root}" in caplog.messages
