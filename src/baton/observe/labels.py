"""Secrets that the words before them give away: `API_KEY=...`, `--password ...`, "the token is ..."."""

from __future__ import annotations

from baton.observe.randomness import is_hex, looks_generated, readability

# What a label asks of its value: a password can be any word; a bare "key" is most often no secret at all.
PASSWORD, TOKEN, KEY = "password", "token", "key"

_LABELS = {
    **dict.fromkeys(("password", "passwd", "passphrase", "passcode", "密码", "密碼", "口令"), PASSWORD),
    **dict.fromkeys(("token", "secret", "credential", "credentials", "密钥", "秘钥", "金鑰", "令牌"), TOKEN),
    **dict.fromkeys(("_pass", "_pwd", "_pw"), PASSWORD),
    **dict.fromkeys(("key", "auth", "pwd", "pass", "key_base"), KEY),
}
_SECRET_KEYS = (
    *("api", "secret", "access", "private", "auth", "signing", "encryption", "master", "license"),
    *("client", "app", "account", "admin", "service", "role", "subscription"),
)
_OPEN_KEYS = (
    "primary",
    "foreign",
    "cache",
    "public",
    "pub",
    "idempotency",
    "partition",
    "sort",
    "hash",
    "gpg",
)
_PLACEHOLDER_STARTS = ("$", "<", "{", "%", "[secret]", "your", "xxx", "***", "...", "…", "redacted")
_NO_VALUES = frozenset(
    "true false none null nil undefined str string int bool bytes text any optional required secretstr "  # noqa: SIM905
    "varchar yes no on off empty unset missing hidden invalid incorrect wrong expired bearer basic "
    "password pass token secret value read write inherit include".split()
)
_LOOKAHEAD = 60

_VALUE = (
    r"""(?:\\?"(?P<double>[^"\n]+?)\\?"|'(?P<single>[^'\n]+)'|[`“「](?P<ticks>[^`“”「」\n]+)[`”」]"""
    r"""|(?P<bare>(?:(?!\\n|[&;,][\w-]{1,40}=)[!#-&(-_a-~])+))"""
)
_ASSIGNED = r"""(?P<assigned>(?:\\?['"]\]?|\*\*)?(?:: str)? {0,20}(?::=|=>|=|:|：)(?![=:])(?:\*\*)? {0,20})"""
_OWNER = r"(?: (?:for|of|to|on) (?:[\w.@'-]{1,40} ){0,3}?[\w.@'-]{1,40})?"
_SAID = rf"{_OWNER}(?:(?: (?:is|was|to|as|be)(?: now| set to| just)?:?|:| -)\s{{1,3}}| )"
_SAID_IN_CHINESE = r" ?(?:就?是|改?为|改成|设置?[为成]|為|用)?[：:]? ?"
_AFTER_LABEL = rf"(?:{_ASSIGNED}|{_SAID}|{_SAID_IN_CHINESE}){_VALUE}"


def is_placeholder(value: str) -> bool:
    if value[:1] == "$" and not (value[1:2] in "{(" or value[1:].isidentifier()):
        return False
    return value[:10].lower().startswith(_PLACEHOLDER_STARTS)


def labelled_secrets(text: str, lowered: str) -> list[tuple[int, int]]:
    """`lowered` is the text in small ASCII letters, at the same offsets."""
    spans = []
    for label, strength in _LABELS.items():
        haystack = lowered if label.isascii() else text
        at = haystack.find(label)
        while at >= 0:
            end = at + len(label)
            before = text[max(at - _LOOKAHEAD, 0) : at]
            if _value_may_follow(label, text[end : end + _LOOKAHEAD]):
                span, end = _secret_after(
                    text, end, before + text[at:end], _strength(label, strength, before)
                )
                spans += span
            at = haystack.find(label, end)
    return spans


def _value_may_follow(label: str, after: str) -> bool:
    if not after or (label.isascii() and after[0].isascii() and after[0] not in " \n=:'\"\\*"):
        return False
    if label in ("pass", "auth", "pwd"):
        return after.lstrip("\"' ")[:1] in ("=", ":")
    return label.startswith("passw") or not set(after).isdisjoint("0123456789=:：'\"`“「")


def _strength(label: str, strength: str, before: str) -> str | None:
    if label != "key":
        return strength
    qualifier = before.lower().rstrip(" _-")
    if qualifier.endswith(_OPEN_KEYS):
        return None
    return TOKEN if qualifier.endswith(_SECRET_KEYS) else KEY


def _secret_after(text: str, at: int, label: str, strength: str | None) -> tuple[list[tuple[int, int]], int]:
    """The secret's span, if there is one, and where to look for the next label."""
    import re

    hit = re.compile(_AFTER_LABEL, re.ASCII).match(text, at)
    if not hit or not hit.lastgroup or not strength:
        return [], at
    start, end = hit.span(hit.lastgroup)
    quoted = hit.lastgroup != "bare"
    name = "".join(label.split()[-1:]).lstrip("'\"`")
    value = text[start:end] if quoted else text[start:end].rstrip(".,;:)]}>\\")
    sign = hit["assigned"] or ""
    is_option = name.startswith("--") and text[at:start].strip("'\"") in (" ", "=")
    if not quoted and sign == "=" and name.isupper():
        value = text[start:end].rstrip(";,")
    ends_line = text[start + len(value) : start + len(value) + 1] in ("", "\n", "\r")
    # In these forms the value is data, whatever it looks like. In the others it may be code or prose.
    literal = (quoted and bool(sign)) or is_option or (sign == "=" and (name.isupper() or "?" in name))
    if strength == PASSWORD:
        literal |= (quoted and hit.lastgroup != "ticks") or (sign.strip() in (":", "：") and ends_line)
    found = _is_secret(value, strength, literal) and not (
        quoted and not sign and start - at < 2 and " " in value
    )
    return [(start, start + len(value))] * found, end if found or not quoted else at


def _is_secret(value: str, strength: str, literal: bool) -> bool:
    lowered = value.lower()
    if len(value) < 4 or is_placeholder(value) or lowered in _NO_VALUES or _is_reference(value):
        return False
    if strength == KEY:
        is_one_piece = is_hex(value) or value.count("-") <= 2
        return is_one_piece and _is_opaque(value, 32 if is_hex(value) else 20)
    if strength == TOKEN:
        plain_name = value.isidentifier() and value.isupper() and "_" in value
        if literal and not plain_name and " " not in value and value.isascii():
            return len(value) >= 8 and not value.isdigit()
        return _is_opaque(value, 10)
    if literal:
        return not ("password" in lowered and (" " in value or value.replace("_", "").isalpha()))
    has_symbol = any(char in "!@#$%^&*+" for char in value.strip("*").rstrip("!"))
    return len(value) >= 6 and (has_symbol or _has_digit(value)) and not _is_code(value)


def _has_digit(value: str) -> bool:
    return any(digit in value for digit in "0123456789")


def _is_reference(value: str) -> bool:
    """It says where the secret is."""
    places = (
        "/",
        "./",
        "~/",
        "../",
        "http://",
        "https://",
        "process.env",
        "os.environ",
        "os.getenv",
        "op://",
    )
    callee, bracket, _ = value.replace("[", "(").partition("(")
    is_call = bool(bracket) and callee.replace(".", "_").replace(":", "_").isidentifier()
    return value.startswith((*places, "(")) or (is_call and not _has_digit(callee.replace("64", "")))


def _is_code(value: str) -> bool:
    """A dotted name, a path, a place in a file or a version."""
    first, dot, rest = value.replace("/", ".").partition(".")
    return bool(dot) and (rest[:2].isalpha() or first.lstrip("v").isdigit()) and "@" not in value


def _is_opaque(value: str, length: int) -> bool:
    """Long, and no name that a person would choose."""
    if len(value) < length or not value.isascii() or " " in value:
        return False
    if is_hex(value):
        return len(value) >= 16 and not value.replace("-", "").isdigit()
    if looks_generated(value):
        return True
    pieces = value.replace("-", " ").replace("_", " ").replace(".", " ").replace("/", " ").split()
    return any(len(piece) >= length and piece.isalnum() and _is_jumble(piece) for piece in pieces)


def _is_jumble(piece: str) -> bool:
    """`a1b2c3` and `abc123456`, but not `base64Encoded` or `oauth2Token`."""
    digits = sum(map(str.isdigit, piece))
    is_name = sum(map(str.isupper, piece)) >= 2 and readability(piece) >= 0.4
    return 3 <= digits < len(piece) and not is_name and "256" not in piece and "512" not in piece
