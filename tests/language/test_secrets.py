"""Secrets are put together at run time, so that no scanner finds one in this file."""

import json
import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadkeep.language.secrets import MASK, mask


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def hexadecimal(length):
    return noise(length, "0123456789abcdef")


def pem(kind="RSA PRIVATE KEY", headers="", tail="Ab3="):
    dashes = "-" * 5
    return f"{dashes}BEGIN {kind}{dashes}\n{headers}{noise(64)}\n{noise(62)}+/\n{tail}\n{dashes}END {kind}{dashes}"


TOKENS = {
    "anthropic": "sk-ant-api03-" + noise(50) + "-_" + noise(41) + "AA",
    "aws": "AKIA" + noise(16, string.ascii_uppercase + "234567"),
    "azure": "abc8Q" + "~" + noise(20) + ".~" + noise(12),
    "deepseek": "sk-" + hexadecimal(32),
    "github": "ghp_" + noise(36),
    "github fine-grained": "github_pat_" + noise(22) + "_" + noise(59),
    "gitlab": "glpat-" + noise(20),
    "gitlab routable": "glpat-" + noise(34) + ".01." + hexadecimal(9),
    "google": "AIza" + noise(34) + "-",
    "hugging face": "hf_" + noise(34),
    "jwt": "eyJ" + noise(33) + ".eyJ" + noise(70) + "." + noise(43),
    "openai": "sk-proj-" + noise(74) + "_-" + noise(80),
    "sendgrid": "SG." + noise(22) + "." + noise(43),
    "slack": "xoxb-" + "1234567890-" * 2 + noise(24),
    "slack webhook": "hooks.slack.com/services/" + "/".join([noise(9), noise(11), noise(24)]),
    "stripe": "sk_live_" + noise(99),
    "telegram": "123456789:" + "AA" + noise(33),
    "threadkeep": "tk_" + noise(20) + "-" + noise(22),
}


@pytest.mark.parametrize("name", TOKENS)
@pytest.mark.parametrize(
    "around", ["{}", "It is {}, I think", 'KEY="{}"', "密钥是{}。", r"key:\n{}\n", "?q=key%3D{}&a=1"]
)
def test_a_token_is_masked_whole_and_nothing_else(name, around):
    assert mask(around.format(TOKENS[name])) == (around.format(MASK), 1)


def test_only_new_masks_are_counted():
    assert mask(f"{MASK} {TOKENS['aws']} {TOKENS['jwt']}.") == (f"{MASK} {MASK} {MASK}.", 2)


@pytest.mark.parametrize("setting", ["aws_secret_access_key = ", '"SecretAccessKey": "', "Name=a;AccountKey="])
def test_a_key_without_a_prefix_is_known_by_its_setting(setting):
    assert mask(f"{setting}{noise(20)}/+{noise(18)}\n") == (f"{setting}{MASK}\n", 1)


@pytest.mark.parametrize(
    "key",
    [
        pem(),
        pem("OPENSSH PRIVATE KEY").replace("\n", " "),
        pem().replace("\n", "\r\n> "),
        pem().replace("\n", '\\n" +\n    "'),
        json.dumps(pem("PRIVATE KEY"))[1:-1],
        pem(headers=f"Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{hexadecimal(32)}\n\n"),
        pem("PGP PRIVATE KEY BLOCK", "Version: GnuPG v2\n\n", "Ab3=\n=x1Yz"),
        pem().partition("\nAb3=")[0],
    ],
    ids=["plain", "one line", "quoted", "source code", "json", "encrypted", "pgp", "cut off"],
)
def test_a_private_key(key):
    assert mask(f"Here:\n{key}\nDoes it work?") == (f"Here:\n{MASK}\nDoes it work?", 1)


@pytest.mark.parametrize(
    "text",
    [
        f"Fixed in {hexadecimal(40)}, sha256:{hexadecimal(64)}, job 3f2b8c1e-9d4a-4b6f-8a2e-5c7d9e1f3a4b",
        f"https://example.com/task-{noise(40)}?risk_live_{noise(30)}",
        f"data:image/png;base64,{noise(20_000)}",
        "pip install sk-learn-and-other-long-package-names-here",
        "tk_widget_that_has_a_very_long_descriptive_name_indeed",
        "ASIAPACIFICHEADQUARTERS",
        "ghp_" + "x" * 36,
        "AKIA" + "IOSFODNN7EXAMPLE",
        "sk_live_your_secret_key_goes_right_here",
        pem("PUBLIC KEY"),
        pem("CERTIFICATE"),
        pem().replace(noise(64), "..."),
        "half a pair \ud83d",
    ],
    ids=range(13),
)
def test_what_only_looks_like_a_secret_stays(text):
    assert mask(text) == (text, 0)


PIECES = [*TOKENS.values(), *pem().split("\n"), pem(), MASK, "AccountKey=", "x" * 8, "\\n", *" \n.-_/=:a"]


@settings(deadline=None, derandomize=True, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_masking_again_changes_nothing(text):
    masked, _ = mask(text)
    assert mask(masked) == (masked, 0)
