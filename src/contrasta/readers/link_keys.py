"""One spelling for each page, however a link to it was copied, wrapped or tracked."""

import re
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

_MOST_WRAPPERS = 4
_SCHEME = re.compile(r"^(?:https?:/+)?", re.IGNORECASE)
_WRAPPED = re.compile(
    r"(?:google(?:\.\w{2,3}){1,2}/amp|[\w.-]*cdn\.ampproject\.org/[cv])(?:/s)?/"
    r"|web\.archive\.org/web/[\w*]+/|archive\.(?:today|is|ph|md|vn|li)/[\d.-]{8,}/"
)
_REDIRECT = re.compile(
    r"google(?:\.\w{2,3}){1,2}/url|(?:lm?\.)?facebook\.com/l\.php|youtube\.com/redirect"
    r"|(?:l\.instagram|\w+\.safelinks\.protection\.outlook)\.com/?"
)
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_EDITION = re.compile(r"^(?:(?:www\d?|m|mobile|mbasic|web(?!\.archive)|amp)\.)+(?=.+\.)")
_AMP = re.compile(r"/amp(?=/|$)|[._-]amp(?=\.html?$|$)")
_TRACKING = re.compile(
    r"(?:utm|mtm|pk|mc|ns|at|int|_ga|_hs|hsa|amp)_\w*|\w*clid|[gw]braid|_ga|_gl|_hs\w+|__\w+__.*"
    r"|igsh(?:id)?|mibextid|sfnsn|si|ref|ref_(?:src|url)|referrer|share|ssm|smid|[io]cid|cmpid"
    r"|s_cid|xtor|spm|usqp|_?amp|noamp|srsltid|mkt_tok|outputtype|int|intcmp"
)
_MAY_NAME_THE_PAGE = ("ref", "cid", "si")
"""With a number, after a path that is no headline: `ver.php?ref=12`."""
_HOME = re.compile(r"(?:/[a-z]{2}(?:-[a-z]{2})?)?(?:/(?:index|home|inicio|portada)(?:\.\w+)?)?")
_ACCOUNT = re.compile(r"/@[^/]+|/(?:user|u|author|autor|profile|perfil|channel|canal)/[^/]+")
_ALIASES = {
    "twitter.com": "x.com",
    "fb.com": "facebook.com",
    "telegram.me": "t.me",
    "threads.com": "threads.net",
}
# On these networks, whatever is not a post is an account, a group or a search.
_POSTS = {
    "x.com": r"/status(?:es)?/(\d+)",
    "youtube.com": r"(?:^/(?:shorts|embed|live|v)/|^/watch\?(?:.*&)?v=)([\w-]+)",
    "youtu.be": r"^/([\w-]+)",
    "instagram.com": r"/(?:p|reels?|tv)/([\w-]+)",
    "tiktok.com": r"/(?:video|photo|t)/(\w+)",
    "threads.net": r"/post/([\w-]+)",
    "t.me": r"^(?:/s)?/((?:c/)?\w+/\d+)",
    "facebook.com": r"(?:/(?:posts|videos|photos|permalink|reel)/(?:[^/?]+/)?|/share/(?:[pvr]/)?"
    r"|[?&](?:story_fbid|fbid|v)=)(\w{5,})(?=[?&]|$)",
}
NETWORKS = frozenset(_POSTS)


def link_key(url: str) -> str:
    """What all links to one page share. Empty for a home page, an account, or no link at all."""
    try:
        return _key(*_unwrapped(_INVISIBLE.sub("", url)))
    except ValueError:
        return ""


def _key(host: str, path: str, query: list[tuple[str, str]]) -> str:
    if host in _POSTS:
        post = re.search(_POSTS[host], f"{path}?{urlencode(query)}")
        return f"{'youtube.com' if host == 'youtu.be' else host}/{post[1]}" if post else ""
    path = _AMP.sub("", path)
    kept = sorted(
        (name, value) for name, value in query if not _is_tracking(path, name.lower(), value)
    )
    is_home = _HOME.fullmatch(path.lower()) and all(name in ("lang", "m") for name, _ in kept)
    if not host or is_home or _ACCOUNT.fullmatch(path):
        return ""
    # Blogger marks its pages for phones with m=1.
    kept = [pair for pair in kept if pair not in (("m", "0"), ("m", "1"))]
    return f"{host}{path}?{urlencode(kept)}".removesuffix("?")


def _is_tracking(path: str, name: str, value: str) -> bool:
    if name in _MAY_NAME_THE_PAGE and value.isdecimal() and "-" not in path:
        return False
    return value == "amp" or bool(_TRACKING.fullmatch(name))


def _unwrapped(url: str) -> tuple[str, str, list[tuple[str, str]]]:
    """The host, path and query of the page that a cache, an archive or a redirector stands for."""
    for _ in range(_MOST_WRAPPERS):
        parts = urlsplit(_SCHEME.sub("//", url.strip().replace("&amp;", "&")))
        name = _EDITION.sub("", (parts.hostname or "").rstrip("."))
        query = parse_qsl(parts.query, keep_blank_values=True)
        targets = [value for key, value in query if key in ("q", "u", "url")]
        if wrapper := _WRAPPED.match(name + parts.path):
            url = f"{(name + parts.path)[wrapper.end() :]}?{parts.query}"
        elif targets and _REDIRECT.fullmatch(name + parts.path):
            url = targets[0]
        else:
            break
    host = _ALIASES.get(name, name).encode("idna").decode()
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    route = f"#{parts.fragment}" if parts.fragment.startswith(("/", "!")) else ""
    return host + port, unquote(parts.path + route).rstrip("/"), query
