"""The common faults of the system, the network and SQLite, by their codes in `locales/`."""

import errno

_BY_NUMBER = {
    errno.ENOENT: "cause_no_file",
    errno.EACCES: "cause_denied",
    errno.EPERM: "cause_not_permitted",
    errno.EISDIR: "cause_is_folder",
    errno.ENOTDIR: "cause_not_folder",
    errno.EEXIST: "cause_exists",
    errno.ENAMETOOLONG: "cause_long_name",
    errno.ELOOP: "cause_link_loop",
    errno.EROFS: "cause_read_only_disk",
    errno.ENOSPC: "cause_disk_full",
    errno.EDQUOT: "cause_quota",
    errno.EFBIG: "cause_large_file",
    errno.EIO: "cause_disk_fault",
    errno.EBADF: "cause_closed",
    errno.EMFILE: "cause_open_files",
    errno.ENOMEM: "cause_memory",
    errno.EADDRINUSE: "cause_address_in_use",
    errno.EADDRNOTAVAIL: "cause_foreign_address",
    errno.ECONNREFUSED: "cause_refused",
    errno.ECONNRESET: "cause_reset",
    errno.ENETUNREACH: "cause_no_network",
    errno.EHOSTUNREACH: "cause_no_route",
}
_BY_OPENSSL_CODE = {10: "cause_certificate_expired", 62: "cause_certificate_name"}
_BY_NAME = {
    "MemoryError": "cause_memory",
    "gaierror": "cause_unknown_host",
    "TimeoutError": "cause_timeout",
    "TimeoutException": "cause_timeout",
    "SSLCertVerificationError": "cause_certificate",
    "SSLError": "cause_tls",
    "RemoteProtocolError": "cause_broken_answer",
    "DecodingError": "cause_broken_answer",
    "TooManyRedirects": "cause_redirects",
    "UnsupportedProtocol": "cause_bad_address",
    "InvalidURL": "cause_bad_address",
    "SQLITE_BUSY": "cause_store_locked",
    "SQLITE_CANTOPEN": "cause_store_unopened",
    "SQLITE_CORRUPT": "cause_store_damaged",
    "SQLITE_FULL": "cause_store_full",
    "SQLITE_IOERR": "cause_disk_fault",
    "SQLITE_NOTADB": "cause_not_a_database",
    "SQLITE_READONLY": "cause_store_read_only",
}
"""Classes go by name, so that knowing them imports no HTTP client."""

_NO_ROOM = {
    "cause_disk_full",
    "cause_quota",
    "cause_large_file",
    "cause_store_full",
    "cause_no_temp",
}


def lacks_room(error: BaseException) -> bool:
    """Whether a disk is full, which is no fault of the file or the article in hand."""
    return code_of(error) in _NO_ROOM


def code_of(error: BaseException) -> str | None:
    """The code of a common fault, also when a library has wrapped it in an error of its own."""
    if code := _BY_OPENSSL_CODE.get(getattr(error, "verify_code", 0)):
        return code
    sqlite = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
    for name in (sqlite, *(kind.__name__ for kind in type(error).__mro__)):
        if name in _BY_NAME:
            return _BY_NAME[name]
    if isinstance(error, FileNotFoundError) and "No usable temporary directory" in str(error):
        return "cause_no_temp"
    if isinstance(error, OSError) and error.errno in _BY_NUMBER:
        return _BY_NUMBER[error.errno]
    inner = error.__cause__ or next(iter(error.args), None)
    return code_of(inner) if isinstance(inner, BaseException) else None
