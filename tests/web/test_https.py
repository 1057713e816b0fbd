"""Fetching over HTTPS, from a server whose certificate the test makes."""

import ssl
from datetime import datetime

import aiohttp.connector
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def write_certificate(path, host):
    """Write a key, and a certificate for a host that is signed with it and never expires."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string(f"CN={host}")
    certificate = (
        x509.CertificateBuilder(issuer_name=name, subject_name=name, public_key=key.public_key())
        .serial_number(1)
        .not_valid_before(datetime(2000, 1, 1))
        .not_valid_after(datetime(9999, 12, 31))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(secret + certificate.public_bytes(pem))


@pytest.fixture
def certificate(tmp_path):
    path = tmp_path / "site.pem"
    write_certificate(path, "site.test")
    return path


@pytest.fixture
def secure_site(site, certificate):
    """The tests' server, speaking HTTPS as `site.test`."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    accept = site.get_request

    def accept_with_tls():
        connection, address = accept()
        return context.wrap_socket(connection, server_side=True), address

    site.get_request = accept_with_tls
    site.url = f"https://site.test:{site.port}"
    return site


@pytest.fixture
def trust(monkeypatch, certificate):
    """Trust the certificate. `SSL_CERT_FILE` would come too late, after aiohttp's import."""
    context = ssl.create_default_context(cafile=certificate)
    monkeypatch.setattr(aiohttp.connector, "_SSL_CONTEXT_VERIFIED", context)


def test_pages_are_found_alive_or_dead_over_https(vault, secure_site, trust, public_loopback):
    vault.write({"A.md": "\n".join(f"{secure_site.url}/{path}" for path in ("200", "to/404"))})

    result = vault.json("lint", "--web", "--select", "dead-url", code=1)

    assert [finding["line"] for finding in result["findings"]] == [2]
    assert result["web"] == {"alive": 1, "dead": 1, "unknown": 0, "skipped": 0}
    assert secure_site.asked == {"/200": 1, "/to/404": 1, "/404": 1}


def test_nothing_is_asked_of_a_server_whose_certificate_is_not_trusted(vault, secure_site):
    vault.write({"A.md": f"{secure_site.url}/404"})

    (verdict,) = vault.api.check_web(web_private=True).verdicts.values()

    assert verdict == ("unknown", "the request failed (ClientConnectorCertificateError)")
    assert secure_site.asked == {}


def test_nothing_is_asked_of_a_server_with_the_certificate_of_another(vault, secure_site, trust):
    vault.write({"A.md": f"https://other.test:{secure_site.port}/404"})

    (verdict,) = vault.api.check_web(web_private=True).verdicts.values()

    assert verdict == ("unknown", "the request failed (ClientConnectorCertificateError)")
    assert secure_site.asked == {}
