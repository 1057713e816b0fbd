import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vaultdag.masking.secrets import mask_secrets

HEX = "0123456789abcdef" * 2


@pytest.mark.parametrize(
    "layout",
    [
        "Password for [[Router]]: {}",
        "[[Router password]] {}",
        "[[Password: {}]]",
        "PIN code: {}",
        "P.I.N.: {}",
        "my pin is {}",
        "a pin: {}",
        "card_pin={}",
        "## Card pin\n\n{}",
        "pin 4711 {}",
        "Wi-Fi password - {}",
        "passphrase → {}",
        "Recovery codes {} and more",
        "dbPassword = '{}'",
        "DB_PWD={}",
        "DB_PASS={}",
        "STRIPE_KEY={}",
        "passwordfile: {}",
        "Seed phrase: one two {}",
        "Senha do banco: {}",
        "密码：{}",
        "password:\n\n{}",
        "password:\n```text\none\n\n{}\n```",
        "password: ```\none\n\n{}\n```",
        "```password\none\n\n{}\n```",
        "```yaml\npassword: |\n  one\n\n  {}\n```",
        'password = """\n{}\n"""',
        "password: one\n  {}",
        "password: # the old one\n  {}",
        "Password (bank)\n\n{}",
        "The password for the door is\n{}",
        "The API key is not the PIN\n\n{}",
        "## Password\n\n{}",
        "## Passwords that I use\n\nFor the router:\n\n{}",
        "## Passwords\n\n### Bank\n\n{}",
        "Passwords I use\n===\n\n{}",
        "**Password we share**\n{}",
        "<h2>Password</h2>\n<p>{}</p>",
        "<td>Password</td>\n<td>{}</td>",
        "> [!note] Password hints\n>\n> {}",
        "Password: ^label\n\n%%\n\n{}\n%%",
        "Recovery codes:\n\n1. one\n\n2. {}",
        "Recovery codes:\n- one\n\n  {}",
        "- Password\n- {}",
        "password:\n\nPIN:\n\n{}",
        "| Password | {} |\n|---|---|\n| User | me |",
        "| Site | Password |\n|---|---|\n| [[a|b]] | {} |",
        'site,notes,password\nbank,"one\n\ntwo",old\nshop,,{}',
        'site,password,notes\nbank,"one\n\n{}",x',
        "site;password\n\nbank;one\n\nshop;{}",
        'site,notes,password\nbank,"stray,{0}\nshop,a,{0}\nbar,b",one',
        "Text\n\n```csv\nsite,password (old),user\nbank,{},me\n```",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_plain_word_after_a_strong_label_is_masked(layout, newline):
    text = layout.format("sourdough").replace("\n", newline)

    masked = mask_secrets(text)

    assert "sourdough" not in masked
    assert masked.count(newline) == text.count(newline)


@pytest.mark.parametrize(
    "layout",
    [
        "password: one\n{}",
        "password:\n\none\n\n{}",
        "password:\n  one\nuser: {}",
        "password:\n```\none\n```\n{}",
        "## Password\n\n## Next\n\n{}",
        "## Password\none\n## {}",
        "| Site | Password |\n|---|---|\n| {} | one |",
        "site,user,password\nbank,{},one",
        "Text\n\nsite,password\nbank,one\n\n{}",
        "```\npassword:\none\n```\n{}",
    ],
)
def test_what_lies_past_the_secret_is_shown(layout):
    masked = mask_secrets(layout.format("sourdough"))

    assert "sourdough" in masked
    assert "one" not in masked


@pytest.mark.parametrize(
    "layout",
    ["token: {}", "The key is {}.", "apiToken={}", "secret:\n  {}", "| Token |\n|---|\n| {} |"],
)
@pytest.mark.parametrize("value", ["hunter2", "xKqPzRtWbN", "83920174650", "p@ss!word", "9f8e7d6c"])
def test_a_random_value_after_a_weak_label_is_masked(layout, value):
    assert value not in mask_secrets(layout.format(value))


@pytest.mark.parametrize(
    "text",
    [
        "max_tokens: 10",
        "max_tokens: 128000",
        "The secret: rest the dough",
        "Key: B-flat, since 2031-04-09",
        "| Test | Pass | Fail |\n|---|---|---|\n| glaze | yes | no |",
        "| Test | Pass/Fail |\n|---|---|\n| glaze | Pass |",
        "Use a rolling pin: wood is best. Pin the recipe up. Spinning pinot.",
        "A passwordless login",
        "The data access code needs a security code review, as does the block code.",
        "Exit code: 2. Postal code: 90210. A good combination: rye and caraway.",
        "A version pin is stale, as in adr-0006 of 2031-04-09, so move the pin\nforward.",
        "See [[Password policy]]",
        f"![[{HEX}.png]] ![]({HEX}.png) ![[{HEX}]] <img src='img/{HEX}.JPG'>",
        f"key: [[Page {HEX}]], Page%20{HEX}/scan1a2b3c.pdf",
    ],
)
def test_everyday_text_and_names_of_files_are_shown(text):
    assert mask_secrets(text) == text


@pytest.mark.parametrize("layout", ["{}: 482913", "The {} is 482913.", "**{}** - 482913"])
@pytest.mark.parametrize(
    "label",
    ["Door code", "alarm code", "Lockbox combination", "gate_code", "Access code", "security code"],
)
def test_the_code_of_a_door_or_a_lock_is_masked(layout, label):
    assert "482913" not in mask_secrets(layout.format(label))


@pytest.mark.parametrize(
    "piece",
    ["a pin:", "password:\n", "token ", "key,a\n", '"pass,', "[[", "://a:", "-u ", ": ```", "> "],
)
def test_a_long_text_of_one_repeated_piece_is_masked_to_its_end(piece):
    text = piece * 30_000 + " password: sourdough"

    assert "sourdough" not in mask_secrets(text)


PIECES = [
    "password",
    "token",
    ":",
    "\n",
    "\r\n",
    " ",
    "|",
    "---",
    ",",
    '"',
    "```",
    "# ",
    "> ",
    "a1",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
@settings(max_examples=300)
def test_masking_keeps_every_line(text):
    assert mask_secrets(text).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "API\xa0key: zebra",
        "recovery\u2011code: zebra",
        "**API** key: zebra",
        "API **key**: zebra",
        "contrasen\u0303a: zebra",
        "ＰＩＮ：zebra",
        "Password #home\nzebra",
        "Password: <!-- the new one -->\nzebra",
        "Password: %%the new one%%\nzebra",
        "curl -u me:zebra",
        "curl --user=me:zebra",
        "BEARER zebrazebra",
        "authorization: Basic zebrazebra",
    ],
)
def test_a_label_is_known_as_people_paste_and_decorate_it(text):
    assert "zebra" not in mask_secrets(text)
