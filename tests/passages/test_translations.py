"""A translation is pointed at by place."""

import pytest

MIRROR = '[[folder]]\npath = "es/"\nmirrors = "en/"\n'
ENGLISH = """---
title: Kiln
---
# Kiln

Load it.

## Firing

Close the door.

Heat slowly, and watch the colour through the spyhole all the while.

- Gloves
- Goggles

## Cooling

Wait 12 hours.

Unload.
"""
SPANISH = """---
title: Horno
---
# Horno

Cárgalo.
Con cuidado.

## Cocción

Cierra la puerta.

Sube despacio, y vigila el color por la mirilla todo el tiempo.

- Guantes
- Gafas

## Enfriado

Espera 12 horas.

Descarga.
"""
# Ways in which a real translation departs from its original's structure.
DEPARTURES = [
    ("", ""),
    ("# Horno\n", "> Traducción no oficial.\n\n# Horno\n\nNota.\n"),
    ("Cárgalo.\nCon cuidado.\n\n", ""),
    ("## Cocción\n", "## Seguridad\n\nVentila.\n\n## Cocción\n"),
    ("\n", "\r\n"),
]


@pytest.mark.parametrize("departure", DEPARTURES)
@pytest.mark.parametrize(
    ("old", "new", "start"),
    [
        ("slowly", "quickly", "Sube despacio"),
        ("Goggles", "Dark goggles", "- Gafas"),
        ("## Cooling", "## Resting", "## Enfriado"),
        ("Wait 12 hours.\n\n", "", "Espera"),
        ("Close the door.\n", "Close the door.\n\nLock it.\n", "Cierra"),
        ("Unload.\n", "Unload.\n\n## Glazing\n\nDip.\n", "Descarga"),
        ("title: Kiln", "title: The kiln", "title: Horno"),
    ],
)
def test_the_same_place_is_pointed_at(vault, departure, old, new, start):
    spanish = SPANISH.replace(*departure)
    vault.write({"vaultdag.toml": MIRROR, "en/K.md": ENGLISH, "es/K.md": spanish}).baseline()
    vault.replace("en/K.md", old, new)

    [passage] = vault.api.why("es/K.md").passages

    assert passage.text.startswith(start)
    assert spanish.splitlines()[passage.line - 1].startswith(start)
    assert passage.shared == ()


def test_translation_of_names_an_original_and_other_inputs_go_by_their_words(vault):
    entries = 'translation_of: "[[Kiln]]"\ninputs: ["[[Terms]]"]\n'
    vault.write(
        {
            "vaultdag.toml": 'input-properties = ["inputs", "translation_of"]\n',
            "Kiln.md": ENGLISH,
            "Terms.md": "Cocción\n",
            "Horno.md": SPANISH.replace("title:", f"{entries}title:"),
        }
    ).baseline()
    vault.replace("Kiln.md", "Unload", "Empty it").write({"Terms.md": "Cocción\n\nmirilla\n"})

    passages = vault.api.why("Horno").passages

    assert passages[0].text == "Descarga."
    assert vault.causes("Horno").keys() == {"Kiln", "Terms"}


def test_a_new_sentence_ranks_above_a_rewrapped_one(vault):
    vault.write({"vaultdag.toml": MIRROR})
    for name in "AB":
        vault.write({f"en/{name}.md": ENGLISH, f"es/{name}.md": SPANISH})
    vault.baseline().replace("en/A.md", "Load it.", "Load\nit.")
    vault.replace("en/B.md", "Load it.", "Load it. Leave gaps.")

    relevance = {item.path: item.relevance for item in vault.api.stale().nodes}

    assert relevance["es/B.md"] > relevance["es/A.md"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("ten minutes", "an hour", "本指南介绍安装方法。"),
        ("open it", "check it", "从网站下载并打开。"),
    ],
)
def test_a_section_that_was_never_translated_is_not_taken_for_the_next(vault, old, new, expected):
    english = (
        "# Install\n\nThis guide shows how to install it.\n\n"
        "## Needs\n\nYou need some free space.\n\n- A network\n- About ten minutes\n\n"
        "## Steps to take, in order\n\n"
        "Download the installer from the project's website, wait for it, and open it.\n\n"
        "```\ntool install\n```\n"
    )
    chinese = "# 安装\n\n本指南介绍安装方法。\n\n## 步骤\n\n从网站下载并打开。\n\n"
    chinese += "```\ntool install\n```\n"
    vault.write({"vaultdag.toml": MIRROR, "en/K.md": english, "es/K.md": chinese}).baseline()
    vault.replace("en/K.md", old, new)

    [passage] = vault.api.why("es/K.md").passages

    assert passage.text == expected
