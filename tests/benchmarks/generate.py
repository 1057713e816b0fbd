"""Seeded vaults of any size, in the shapes that make algorithms quadratic."""

import json
import random
from pathlib import Path

SHAPES = ("shallow", "deep", "cyclic", "namesakes", "broken", "globs")
_FOLDER_SIZE = 50
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def generate(root: Path, notes: int, shape: str, seed: int = 1) -> list[str]:
    """Write the vault and return its notes' paths. The first is a source that others read."""
    rng = random.Random(seed)
    words = ["".join(rng.choices(_SYLLABLES, k=rng.randint(1, 4))) for _ in range(2000)]
    paths = [_path(index, shape, rng) for index in range(notes)]

    def link(index):
        name = paths[index][:-3]
        return name if shape == "namesakes" else name.rpartition("/")[2]

    for index, path in enumerate(paths):
        links = [link(rng.randrange(notes)) for _ in range(4)]
        links[0] += "#Details"
        if shape == "namesakes":
            links.append("Index")
        if shape == "broken":
            links += [link(rng.randrange(notes))[:-1] + "q", " ".join(rng.choices(words, k=2))]
        inputs = [f"[[{link(source)}]]" for source in _sources(index, notes, shape, rng)]
        if shape == "globs" and index % 10 == 9:
            folder = paths[0 if index == 9 else rng.randrange(notes)].rpartition("/")[0]
            inputs = [f"{folder}/" if index % 20 == 9 else f"{folder}/*{rng.choice('aeiou')}*.md"]
        properties = f"tags: [{rng.choice(words)}]\ncreated: 2030-01-{index % 28 + 1:02}\n"
        properties += f"inputs: {json.dumps(inputs)}\n" if inputs else ""
        prose = [" ".join(rng.choices(words, k=30)) for _ in range(3)]
        items = "".join(f"- {rng.choice(words)} [[{target}]]\n" for target in links)
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        body = f"# Note {index}\n\n{prose[0]}\n\n## Details\n\n{prose[1]}\n\n{items}\n{prose[2]}\n"
        (root / path).write_text(f"---\n{properties}---\n{body}", encoding="utf-8")
    (root / ".obsidian").mkdir(exist_ok=True)
    return paths


def _path(index, shape, rng):
    if shape == "namesakes":
        return f"area {index // _FOLDER_SIZE}/topic {index}/Index.md"
    name = "".join(_SYLLABLES[index // 70**place % 70] for place in range(3))
    return (
        f"area {index // _FOLDER_SIZE}/{name} {rng.choice(_SYLLABLES)}{rng.choice(_SYLLABLES)}.md"
    )


def _sources(index, notes, shape, rng):
    if shape == "deep":  # a ladder, with exponentially many paths
        return [source for source in (index - 1, index - 2) if source >= 0]
    if shape == "cyclic":  # one ring through every note but the first
        return [index % (notes - 1) + 1, *([0] if index == 1 else [])] if index else []
    if shape == "globs" or index < notes // 2:
        return []
    return [0 if index % 50 == 0 else rng.randrange(notes // 2), rng.randrange(notes // 2)]
