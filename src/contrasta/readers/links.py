"""Web addresses."""

from urllib.parse import urljoin, urlsplit


def is_url(text: object) -> bool:
    return isinstance(text, str) and text.lower().startswith(("http://", "https://"))


def absolute(link: str, base: str) -> str:
    """A link as found on the page at `base`. One that is malformed stays as it is."""
    try:
        return link if is_url(link) else urljoin(base, link)
    except ValueError:
        return link


def domain_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.") if url else ""
    except ValueError:
        return ""
