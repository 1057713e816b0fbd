"""The words that label a secret, and what each hides on its own line.

A *strong* label, such as "password", hides whatever follows it. A *weak* one, such as "token", is
also an everyday word, and hides only what looks random.
"""

import re

# What may part the two words of a label: any space or hyphen, or the marks of bold or italics.
_GAP = r"[ \xa0\u202f_*\u2010\u2011-]"
_STRONG = re.compile(
    r"""
    (?:
        (?i: pass GAP? (?:word|wd|phrase|code) | credential | seed GAP* phrase | _key
           | (?:api|access|private|secret|licen[sc]e|auth|recovery|encryption|signing) GAP* key
           | (?:recovery|backup) GAP* (?:code|phrase) | pin GAP? (?:code|number)
           | (?<![a-z]) (?:door|gate|garage|alarm|keypad|lock GAP? box|(?:pad|un)?lock)
             GAP* (?:code|combination)
           | passwort | kennwort | wachtwoord | mot GAP de GAP passe | contrase (?:ñ|n\u0303) a
           | пароль
           | (?<![a-z]) (?:pwd|pw|senha)
        )
        | (?<![A-Z]) PIN (?![A-Z]) | _PASS (?![A-Z]) | _SECRET (?![A-Z])
    )
    s? (?! [a-z]{1,40}+ (?! ["']? [ \t]? [:=] ) )  # not `passwordless`, but `passwordfile:`
    | P\.I\.N\b\.? | ＰＩＮ | 密[码碼] | パスワード | 비밀번호
    # These are also everyday words, so they count only if a sign or a number follows.
    | (?: (?<![A-Za-z]) [Pp]in | (?<=[a-z]) Pin | (?<=[a-z]_) pin
        | (?i: (?<![a-z]) (?:access|security|entry|safe) GAP* (?:code|combination) ) )
      (?<!olling\ pin) (?<!afety\ pin) (?![a-z])
      (?= ["'*_`]{0,3}+ \ ? [:=：|] | \ (?:-|is|was|for) \ \S++ \Z
        | .{0,40}? (?<![\w/.#-]) \d{4,}+ (?![-/\w]) )
    """.replace("GAP", _GAP),
    re.VERBOSE,
)
# A short line that ends in "pin", as a heading does.
_PIN_ALONE = re.compile(r"(?i)\W*+(?:(?!rolling|safety)\w++ ){0,2}pin(?=\W*+\Z)")
# A quick first test, on a line in small letters. Every label has one of these, and few lines do.
_MAY_HAVE_LABEL = re.compile(
    "pass|pw|pin|key|secret|token|credential|phrase|code|combination|wort|woord|contrase|senha"
    r"|p\.i\.n|пароль|ｐｉｎ|密|パス|비밀"
)
# In `API_TOKEN` and `apiToken` too, but not in `compass` or `keyboard`.
_WEAK = re.compile(
    r"(?:(?i:token|secret|(?<![a-z])(?:key|pass|pin))|(?<=[a-z])(?:Key|Pass))(?i:s)?(?![a-z])"
)
# The rest of a wikilink that only names a note, as in `[[Password policy]]`.
_REST_OF_NAME = re.compile(r"(?:[^\W\d]| (?!-)|[/|]){0,80}+\]\]")
_MAX_NAME_LENGTH = 200

# What may stay in view between a label and its value: closing markup, and a sign such as `:`.
_SEPARATOR = re.compile(
    r"""
    (?: ["'*_`]{1,3} (?=[\s:=]|\Z) )? [ \t]*+
    (?: [:=：|>–—-]{1,2} [*_]{0,2} (?=\s|\Z) | [:=：,] )? [ \t]*+
    """,
    re.VERBOSE,
)
# What can follow a label without being its value: a tag, a block's id, the marks that open a fence
# or a block of YAML, a comment of YAML, HTML or Obsidian, or a `#tag`.
_MARKUP = re.compile(
    r"</?\w{1,10}>|\^[\w-]++\Z|(?:```|~~~)\w*+\Z|[|>][-+]?\d\Z| # .*"
    r"|<!--.{0,200}?-->|%%.{0,200}?%%| #[^\W\d][\w/-]*+(?!\S)"
)
# Words that only say what a label is for, as in "Password (bank)" or "the PIN for the door is".
_QUALIFIER = re.compile(
    r"""(?ix) [^\w(]*+ (?: \( [^()]*+ \) | (?:for|to|of|at|on) \b (?: (?!\ -\ |\ is\ ) [^:=] )*+ )?
    \W*+ (?: (?:is|are|was|below|follows|here|as) \b \W*+ )*+ _*+"""
)


def may_have_label(line: str) -> bool:
    """Return False if a line has no label of either kind. This is quicker than looking for one."""
    return _MAY_HAVE_LABEL.search(line.lower()) is not None


def find_strong_label(line: str) -> int | None:
    """Return the column at which a line's first strong label ends, or None if it has none."""
    if not may_have_label(line):
        return None
    label = _STRONG.search(line) or _PIN_ALONE.match(line)
    if label is None:
        return None
    before = line[max(0, label.start() - _MAX_NAME_LENGTH) : label.start()]
    name = _REST_OF_NAME.match(line, label.end())
    if name and before.rfind("[[") > before.rfind("]]"):
        return name.end()
    return label.end()


def find_weak_label(line: str) -> int | None:
    """Return the column at which a line's first weak label ends, or None if it has none."""
    label = _WEAK.search(line) if may_have_label(line) else None
    return None if label is None else label.end()


def skip_separator(line: str, label_end: int) -> int:
    """Return the column at which the value after a label begins."""
    separator = _SEPARATOR.match(line, label_end)
    return separator.end() if separator else label_end


def is_value_below(line: str, label_end: int) -> bool:
    """Return whether a line with a label leaves its value to the lines below.

    It does if it ends in a colon, or if its last label is followed only by what it is for.
    """
    if announces_more(line):
        return True
    last_end = max((label.end() for label in _STRONG.finditer(line)), default=label_end)
    return any(_QUALIFIER.fullmatch(_MARKUP.sub("", line[end:])) for end in {label_end, last_end})


def is_assigned(line: str, label_end: int) -> bool:
    """Return whether a sign such as `:` gives a label its value, which may then run on below."""
    return any(sign in line[label_end:] for sign in ":=：")


def announces_more(line: str) -> bool:
    """Return whether a line ends in a colon or the like, whatever markup closes after that."""
    return line.rstrip(" \t*_`\"'").endswith((":", "：", "\\"))
