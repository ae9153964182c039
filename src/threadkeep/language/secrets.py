"""Masking the keys, tokens and private keys that people paste into chats.

Only formats that announce themselves are masked, so that a hash, an id or a password in prose never is. Most prefixes
and lengths are as gitleaks records them. Lengths are minimums, because issuers lengthen their tokens over time.
"""

import re
import string

MASK = "[masked secret]"

_ALNUM, _URLSAFE, _BASE64, _HEX = "[A-Za-z0-9]", r"[\w-]", "[A-Za-z0-9+/=]", "[0-9a-fA-F]"

# How each token starts, what follows, and at least how much of it. To stay linear, a start may scan a run of unbounded
# length only where that run can't hold another start.
_FORMATS = {
    "1Password": ("ops_eyJ", _BASE64, 250),
    "age": ("AGE-SECRET-KEY-1", _ALNUM, 58),
    "Alibaba Cloud": ("LTAI", _ALNUM, 20),
    "Anthropic": (r"sk-ant-[a-z]{3,5}\d\d-", _URLSAFE, 80),
    "Atlassian": ("ATATT3", r"[\w=-]", 186),
    "AWS key id": (rf"A(?:KIA|SIA|BIA|CCA)(?={_ALNUM}{{16}}\b)", "[A-Z2-7]", 16),
    "Azure client secret": (r"[\w~.]{3}\dQ~", r"[\w~.-]", 31),
    "Databricks": ("dapi", _HEX, 32),
    "DigitalOcean": ("do[opr]_v1_", _HEX, 64),
    "Discord webhook": (r"discord(?:app)?\.com/api/webhooks/\d{17,20}/", _URLSAFE, 60),
    "Doppler": (r"dp\.pt\.", _ALNUM, 43),
    "Fly.io": ("fm(?:1[ar]|2)_", _BASE64, 100),
    "GitHub": ("gh[oprsu]_", _ALNUM, 36),
    "GitHub, fine-grained": ("github_pat_", r"\w", 82),
    "GitLab": ("gl(?:pat|dt|rt|ft|ptt|oas|imt|cbt|soat|ffct|agent)-", r"[\w-](?:\.(?=\w))?", 20),
    "Google API key": ("AIza", _URLSAFE, 35),
    "Google OAuth secret": ("GOCSPX-", _URLSAFE, 28),
    "Google OAuth token": (r"ya29\.", _URLSAFE, 50),
    "Grafana": ("gl(?:c|sa)_", _BASE64, 32),
    "Groq": ("gsk_", _ALNUM, 52),
    "HashiCorp Terraform": (rf"{_ALNUM}{{14}}\.atlasv1\.", r"[\w=-]", 60),
    "HashiCorp Vault": (r"hv[bs]\.", _URLSAFE, 90),
    "Hugging Face": ("(?:hf|api_org)_", _ALNUM, 34),
    "JSON Web Token": (r"(?<![_-])eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.", _URLSAFE, 20),
    "Linear": ("lin_api_", _ALNUM, 40),
    "Notion": (r"ntn_\d{11}", _ALNUM, 35),
    "npm": ("npm_", _ALNUM, 36),
    "OpenAI": ("sk-(?:proj|svcacct|admin)-", _URLSAFE, 48),
    "OpenAI's older keys, and services that imitate them": ("sk-", _ALNUM, 32),
    "OpenRouter": ("sk-or-v1-", _HEX, 64),
    "Perplexity": ("pplx-", _ALNUM, 48),
    "PlanetScale": ("pscale_(?:tkn|oauth|pw)_", r"[\w=-]", 32),
    "Postman": (f"PMAK-{_HEX}{{24}}-", _HEX, 34),
    "Pulumi": ("pul-", _HEX, 40),
    "PyPI": ("pypi-AgE", _URLSAFE, 60),
    "RubyGems": ("rubygems_", _HEX, 48),
    "SendGrid": (r"SG\.[\w-]{22}\.", _URLSAFE, 43),
    "Sentry": ("sntry[su]_", r"[\w+/=]", 64),
    "Shopify": ("shp(?:at|ca|pa|ss)_", _HEX, 32),
    "Slack": (r"(?:xoxe\.)?x(?:ox[abeprs]|app)-\d{1,14}-", _URLSAFE, 18),
    "Slack webhook": (r"hooks\.slack\.com/(?:services|workflows|triggers)/", "[A-Za-z0-9/]", 43),
    "Square": ("sq0(?:atp|csp)-", _URLSAFE, 22),
    "Stripe": ("[rs]k_(?:live|test|prod)_", _ALNUM, 24),
    "Stripe webhook": ("whsec_", _BASE64, 32),
    "Telegram bot": (r"(?:bot)?\d{8,12}:AA", _URLSAFE, 33),
    "Threadkeep": ("tk_(?=[a-z0-9_-]{0,42}[A-Z])", _URLSAFE, 43),
    "Twilio": ("SK", _HEX, 32),
    "xAI": ("xai-", _ALNUM, 80),
}
_TOKEN = re.compile(
    # In pasted JSON or a URL, the character before a token can be an escape that ends in a letter or digit.
    rf"(?:(?<!{_ALNUM})|(?<=\\[nrt])|(?<=%[23][0-9A-F]))"
    rf"(?:{'|'.join(f'{start}(?:{rest}){{{least},}}+' for start, rest, least in _FORMATS.values())})"
    rf"(?:[_-]*+{_ALNUM})*+",
    re.ASCII,
)
# These have no prefix, and are known by the name of their setting.
_SETTING = re.compile(
    r"""((?:secret[_ ]?access[_ ]?key|aws_secret_key|aws_session_token|AccountKey)["'\s:=]{1,9}+)"""
    rf"{_BASE64}{{40,}}+",
    re.ASCII | re.IGNORECASE,
)
_BREAK = r"""(?:\\{1,2}[rn]|[\s"'>,]|\+(?=\s)){0,40}+"""  # between lines, also in JSON, source code or a quotation
_PRIVATE_KEY = re.compile(
    rf"-----BEGIN [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----{_BREAK}"
    rf"(?:(?:(?:Proc-Type|DEK-Info): [\w,-]{{1,80}}+|(?:Version|Comment): [^\n\\]{{1,80}}+){_BREAK}){{0,4}}"
    rf"{_BASE64}{{40,}}+(?:{_BREAK}{_BASE64}{{40,}}+)*+"
    rf"(?:(?:{_BREAK}{_BASE64}++){{0,2}}{_BREAK}-----END [A-Z0-9 ]{{1,40}}-----)?",  # a paste can be cut off
    re.ASCII,
)
_PLACEHOLDER = re.compile("EXAMPLE|x{8}|X{8}")

_IN_TOKEN = f"{string.ascii_letters}{string.digits}_+/=.:~-".encode()
_SHAPE = bytes(ord("x" if byte in _IN_TOKEN else " ") for byte in range(256))
_SHORTEST = b"x" * 20


def mask(text: str) -> tuple[str, int]:
    """The text with each secret replaced by `MASK`, and how many there were."""
    # Every secret holds a long unbroken run, and hardly any prose does.
    if _SHORTEST not in text.encode("ascii", "replace").translate(_SHAPE):
        return text, 0
    masked = _PRIVATE_KEY.sub(MASK, text)
    masked = _SETTING.sub(lambda found: found[0] if _PLACEHOLDER.search(found[0]) else found[1] + MASK, masked)
    masked = _TOKEN.sub(lambda found: found[0] if _PLACEHOLDER.search(found[0]) else MASK, masked)
    return masked, masked.count(MASK) - text.count(MASK)
