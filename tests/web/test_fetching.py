"""The verdicts on addresses, the safeguards, and what is remembered."""

import asyncio
import signal
import socket
import time
from pathlib import Path

import pytest

from vaultdag import Workspace
from vaultdag.sources.local_folders import cache_folder_of
from vaultdag.sources.workers import Workers
from vaultdag.web.names import look_up_in_system

DAY = 24 * 60 * 60


def check(vault, *addresses, private=True):
    """Return the status of each address, in order."""
    vault.write({"A.md": "".join(f"<{address}>\n" for address in addresses)})
    verdicts = vault.api.check_web(web_private=private).verdicts
    return [verdicts[address].status for address in addresses]


def test_only_404_and_410_are_dead(vault, site):
    expected = {"200": "alive", "204": "alive", "404": "dead", "410": "dead", "to/404": "dead"}
    expected |= dict.fromkeys(["302", "401", "403", "429", "500", "503", "999"], "unknown")

    statuses = check(vault, *(f"{site.url}/{path}" for path in expected))

    assert statuses == list(expected.values())
    assert set(site.asked.values()) == {1}


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("hang", "unknown"),
        ("drip", "unknown"),
        ("loop", "unknown"),
        ("nonsense", "unknown"),
        ("stream", "alive"),
    ],
)
def test_a_server_that_misbehaves_stops_nothing(vault, site, short_timeout, path, status):
    statuses = check(vault, f"{site.url}/{path}", f"{site.url}/404")

    assert statuses == [status, "dead"]


@pytest.mark.parametrize(
    "target",
    ["http://[bad", "http://xn--a/", "file:///a", "http://", "http://a.test:x/", "http://a..test/"],
)
def test_a_redirect_to_nonsense_is_no_finding(vault, site, target):
    site.targets["x"] = target

    assert check(vault, f"{site.url}/to/x") == ["unknown"]


def test_a_host_that_always_hangs_is_given_up(vault, site, short_timeout):
    statuses = check(vault, *(f"{site.url}/hang/{number}" for number in range(40)))

    assert set(statuses) == {"unknown"}
    assert len(site.asked) < 10


def test_an_address_is_sent_as_a_browser_would_send_it(vault, site, network):
    network.names["xn--bcher-kva.test"] = ["127.0.0.1"]

    statuses = check(vault, f"http://Bücher.test:{site.port}/200/é a%40b%2F?q=%3A+ü")

    assert statuses == ["alive"]
    assert list(site.asked) == ["/200/%C3%A9%20a%40b%2F?q=%3A+%C3%BC"]


def test_two_requests_go_to_a_host_at_once_and_none_has_a_cookie(vault, site):
    check(vault, *(f"{site.url}/slow/{number}" for number in range(12)))

    assert max(site.counts_at_once) == 2
    assert not any("Cookie" in headers for _, headers in site.requests)


def test_a_short_pause_is_waited_out(vault, site):
    statuses = check(vault, f"{site.url}/busy/1")

    (first, _), (second, _) = site.requests
    assert statuses == ["alive"]
    assert second - first >= 1


def test_a_long_pause_lasts_into_the_next_run(vault, site):
    check(vault, f"{site.url}/busy/3600")

    statuses = check(vault, f"{site.url}/200")

    assert statuses == ["unknown"]
    assert list(site.asked) == ["/busy/3600"]


# The network


@pytest.mark.parametrize("path", ["200", "503", "hang", "nonsense"])
def test_a_missing_name_is_dead_if_any_server_takes_a_connection(vault, site, short_timeout, path):
    statuses = check(vault, "http://gone.test/", f"{site.url}/{path}")

    assert statuses[0] == "dead"


def test_a_server_that_hangs_or_fails_during_tls_shows_that_there_is_a_network(
    vault, site, network, short_timeout
):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent_port = silent.getsockname()[1]
        network.open_ports.add(silent_port)

        for port in (silent_port, site.port):
            statuses = check(vault, f"http://gone{port}.test/", f"https://site.test:{port}/")

            assert statuses == ["dead", "unknown"]


@pytest.mark.parametrize(
    ("code", "status"), [(socket.EAI_NONAME, "dead"), (socket.EAI_AGAIN, "unknown")]
)
def test_only_the_systems_word_that_a_name_does_not_exist_counts(
    vault, site, monkeypatch, code, status
):
    def getaddrinfo(host, *arguments):
        if host != "site.test":
            raise socket.gaierror(code, "no address")
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0))]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr("vaultdag.web.names.look_up_in_system", look_up_in_system)

    assert check(vault, "http://gone.test/", f"{site.url}/200") == [status, "alive"]


def test_a_remembered_server_shows_that_there_is_a_network(vault, site):
    check(vault, f"{site.url}/200")

    statuses = check(vault, "http://gone.test/", f"{site.url}/200")

    assert statuses == ["dead", "alive"]
    assert site.asked == {"/200": 1}


def test_with_no_network_it_says_so_once_and_nothing_is_dead(vault, site, network):
    assert check(vault, "http://gone.test/", f"{site.url}/404") == ["dead", "dead"]
    network.go_offline()

    result = vault.run("lint", "--web", "--web-private", code=0)

    assert result.err.count("Is there a network?") == 1
    assert "0 dead, 2 could not tell" in result.out


def test_what_seemed_dead_with_no_network_is_not_remembered(vault, site, network):
    names = dict(network.names)
    network.names.clear()
    assert check(vault, f"{site.url}/200") == ["unknown"]
    network.names.update(names)

    assert check(vault, f"{site.url}/200") == ["alive"]


# The safeguards

PRIVATE_ADDRESSES = [
    "127.0.0.2",
    "10.0.0.1",
    "192.168.1.1",
    "169.254.7.7",
    "100.64.0.1",
    "0.0.0.0",
    "::1",
    "fe80::1",
    "fd00::1",
    "::ffff:10.0.0.1",
    "64:ff9b::a00:1",
]


@pytest.mark.parametrize("address", PRIVATE_ADDRESSES)
def test_a_private_address_is_never_connected_to(vault, site, network, public_loopback, address):
    network.names["inside.test"] = ["127.0.0.1", address]
    literal = f"http://[{address}]/" if ":" in address else f"http://{address}/"
    site.targets = {"name": "http://inside.test/", "number": literal}
    addresses = [literal, "http://inside.test/", f"{site.url}/to/name", f"{site.url}/to/number"]

    statuses = check(vault, *addresses, private=False)

    assert statuses == ["skipped"] * 4
    assert network.connected == ["127.0.0.1"] * 2


@pytest.mark.parametrize(
    "host", ["localhost", "nas", "nas.local", "127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1"]
)
def test_a_local_name_or_a_disguised_number_is_not_even_looked_up(vault, network, host):
    statuses = check(vault, f"http://{host}/", private=False)

    assert (statuses, network.looked_up, network.connected) == (["skipped"], [], [])


def test_a_name_is_resolved_once_so_it_cannot_change_after_it_is_judged(vault, site, network):
    check(vault, f"{site.url}/200", f"{site.url}/404", f"{site.url}/to/410")

    assert network.looked_up == ["site.test"]


def test_what_a_private_run_learnt_is_not_used_by_another(vault, site):
    assert check(vault, f"{site.url}/404") == ["dead"]

    assert check(vault, f"{site.url}/404", private=False) == ["skipped"]


@pytest.mark.parametrize(
    "path",
    [
        "unsubscribe/7",
        "a/Reset-Password/7",
        "%75nsubscribe",
        "a?token=x",
        "a?b=1;api_key=x",
        "a?action=delete",
        "a?u=f3A9xQ71LmZp04KdVb82",
    ],
)
def test_an_address_that_could_act_is_skipped_even_after_a_redirect(vault, site, path):
    site.targets["x"] = f"/200/{path}"

    statuses = check(vault, f"{site.url}/200/{path}", f"{site.url}/to/x")

    assert statuses == ["skipped", "skipped"]
    assert list(site.asked) == ["/to/x"]


def test_credentials_are_skipped_even_after_a_redirect(vault, site):
    site.targets["x"] = site.url.replace("//", "//ann:pw@") + "/200"

    statuses = check(vault, site.targets["x"], f"{site.url}/to/x")

    assert statuses == ["skipped", "skipped"]
    assert list(site.asked) == ["/to/x"]


def test_a_proxy_is_used_but_not_for_a_private_address(vault, site, network, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{site.port}")
    network.names = {"site.test": ["93.184.216.34"], "inside.test": ["10.0.0.1"]}
    addresses = ["http://site.test/404", "http://inside.test/", "http://gone.test/"]

    statuses = check(vault, *addresses, private=False)

    assert statuses == ["dead", "skipped", "unknown"]
    assert list(site.asked) == ["http://site.test/404"]


def test_a_proxy_that_cannot_be_used_is_not_gone_round(vault, site, network, monkeypatch):
    monkeypatch.setenv("all_proxy", "socks5://proxy.test:1080")

    statuses = check(vault, f"{site.url}/200")

    assert (statuses, network.connected) == (["unknown"], [])


def test_no_proxy_is_honoured(vault, site, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://proxy.test:3128")
    monkeypatch.setenv("no_proxy", "site.test")

    assert check(vault, f"{site.url}/200") == ["alive"]


# What is remembered


@pytest.mark.parametrize(
    ("days", "again"), [(0, ["503"]), (1, ["404", "503"]), (15, ["200", "404", "503"])]
)
def test_answers_are_remembered_for_a_while(vault, site, monkeypatch, days, again):
    addresses = [f"{site.url}/{path}" for path in ("200", "404", "503")]
    check(vault, *addresses)
    site.asked.clear()
    later = time.time() + days * DAY
    monkeypatch.setattr(time, "time", lambda: later)

    statuses = check(vault, *addresses)

    assert statuses == ["alive", "dead", "unknown"]
    assert sorted(site.asked) == [f"/{path}" for path in again]


@pytest.fixture
def ctrl_c():
    """Let SIGINT interrupt, as it does not in a job that a shell started in the background."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def test_an_interrupted_run_keeps_what_it_learnt(vault, site, ctrl_c):
    vault.write({"A.md": f"{site.url}/200 {site.url}/hang"})
    steps = []

    def interrupt(done, total, task):
        if task == "Checking web links":
            steps.append((done, total))
            if done < total:
                signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        Workspace(vault.root, workers=Workers(progress=interrupt)).check_web(web_private=True)

    assert steps == [(1, 2), (2, 2)]
    assert check(vault, f"{site.url}/200") == ["alive"]
    assert site.asked["/200"] == 1


def test_a_damaged_memory_costs_only_time(vault, site):
    check(vault, f"{site.url}/200")
    Path(cache_folder_of(str(vault.root)), "web-private.sqlite").write_bytes(b"damaged" * 999)

    assert check(vault, f"{site.url}/200") == ["alive"]


def test_it_can_be_called_from_a_running_event_loop(vault, site):
    async def call():
        return check(vault, f"{site.url}/404")

    assert asyncio.run(call()) == ["dead"]
