"""Pure functions only: no request is made to any of these addresses."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from migrator.config.values import read_value
from migrator.errors import UserError
from migrator.links.unfurler import link_key
from migrator.web.address import is_public, web_address
from migrator.web.errors import InvalidAddressError
from migrator.web.transport import Guard


@pytest.mark.parametrize(
    ("written", "address"),
    [
        (" HTTP://Example.COM:80#top\n", "http://example.com/"),
        (
            "https://example.com/글 하나?q=값",
            "https://example.com/%EA%B8%80%20%ED%95%98%EB%82%98?q=%EA%B0%92",
        ),
        ("https://example.com/%EA%B8%80", "https://example.com/%EA%B8%80"),
        ("https://예시.example/", "https://xn--vv4b11d.example/"),
        ('https://example.com/"><b>', "https://example.com/%22%3E%3Cb%3E"),
        ("https://name:secret@example.com:8443/", "https://example.com:8443/"),
        ("http://[2001:DB8::1]/", "http://[2001:db8::1]/"),
    ],
)
def test_one_spelling(written, address):
    assert web_address(written) == address


@pytest.mark.parametrize(
    "written",
    [
        "",
        "example.com",
        "ftp://example.com:21/",
        "javascript:f()",
        "http://",
        "http://a b/",
        "http://a..b/",
        "http://a:x/",
        "http://a\\@b/",
        "http://a/\ud800",
    ],
)
def test_not_a_web_address(written):
    with pytest.raises(InvalidAddressError):
        web_address(written)


def test_a_password_stays_out_of_the_error():
    with pytest.raises(InvalidAddressError) as caught:
        web_address("ftp://name:secret@example.com/")
    assert "secret" not in caught.value.message


@settings(derandomize=True, database=None, deadline=None)
@given(st.sampled_from(["", "http://", "https://example.com/"]), st.text("a:/@[]%#?. 글\\\x001"))
def test_any_text_has_a_stable_key(start, rest):
    key = link_key(start + rest)
    assert link_key(key) == key


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.1.1", "100.64.0.1"),
        *("224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1%1", "fd00::1", "fec0::1", "ff02::1"),
        *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"),
    ],
)
def test_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["1.2.3.4", "172.32.0.1", "2400::1", "::ffff:1.2.3.4", "64:ff9b::1.2.3.4"]
)
def test_public(address):
    assert is_public(address)


@pytest.mark.parametrize(
    ("entry", "host", "port", "allowed"),
    [
        ("NAS.example", "nas.example.", 81, True),
        ("nas.example", "sub.nas.example", 80, False),
        ("nas.example:81", "nas.example", 82, False),
        ("https://nas.example/blog", "nas.example", 443, True),
        ("https://nas.example/blog", "nas.example", 80, False),
        ("::1", "::1", 80, True),
        ("[::1]:81", "::1", 81, True),
    ],
)
def test_allowances(entry, host, port, allowed):
    allowance = [entry] if "://" in entry else read_value("allow_hosts", entry, "")
    assert Guard(allowance).permits(host, port, "10.0.0.1") is allowed


def test_a_mistyped_allowance():
    with pytest.raises(UserError, match="--allow-host"):
        read_value("allow_hosts", "nas:port", "--allow-hosts")
