"""`contrasta serve`, `reviewers` and `backup`: run and tend the review desk."""

import argparse
import getpass
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from contrasta.cli.options import add_language, add_speech_model, words
from contrasta.cli.terminal import tell, worded
from contrasta.errors import ContrastaError
from contrasta.messages import Words

if TYPE_CHECKING:
    from contrasta.desk.accounts import Accounts

_MAX_CONNECTIONS = 500


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    store = argparse.ArgumentParser(add_help=False)
    store.add_argument(
        "--db", type=Path, metavar="FILE", help="the database (default: in your data folder)"
    )

    add_language(store.add_argument, "messages in the terminal")

    serve = commands.add_parser("serve", parents=[store], help="run the review desk and its API")
    serve.add_argument(
        "--host",
        default="127.0.0.1",
        help="the address to listen on (default: %(default)s); any other requires sign-in",
    )
    serve.add_argument("--port", type=int, default=8000, metavar="N", help="(default: %(default)s)")
    serve.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a host name that people reach the desk by, as through a proxy; requires sign-in",
    )
    serve.add_argument("--model", type=Path, metavar="DIR", help="(default: the shipped model)")
    add_speech_model(serve.add_argument)
    serve.set_defaults(run=_serve)

    reviewers = commands.add_parser("reviewers", help="say who may sign in to a shared desk")
    actions = reviewers.add_subparsers(required=True, metavar="ACTION")
    for name, run, summary in (
        ("add", _add_reviewer, "add a reviewer, or set their password; it is typed or piped in"),
        ("remove", _remove_reviewer, "remove a reviewer and end their sessions"),
    ):
        action = actions.add_parser(name, parents=[store], help=summary, description=summary)
        action.add_argument("name", type=words, metavar="NAME")
        action.set_defaults(run=run)
    actions.add_parser("list", parents=[store], help="list the reviewers").set_defaults(run=_list)

    backup = commands.add_parser(
        "backup", parents=[store], help="copy the desk and the fact-checks, even while in use"
    )
    backup.add_argument("copy", type=Path, metavar="COPY", help="a new file")
    backup.set_defaults(run=_backup)


def _serve(options: argparse.Namespace) -> int:
    import uvicorn

    from contrasta.desk.service import Desk
    from contrasta.web.app import create_app
    from contrasta.web.guard import Access

    access = Access(options.host, tuple(options.allow_host))
    if access.needs_sign_in and not _accounts(options).names():
        db = f" --db {options.db}" if options.db else ""
        raise ContrastaError(Words("serve_no_reviewer", db=db))
    with _listen(options.host, options.port) as listener:
        desk = Desk(options.db, options.model, speech_model=options.speech_model)
        config = uvicorn.Config(
            create_app(desk, access),
            log_level="warning",
            server_header=False,
            limit_concurrency=_MAX_CONNECTIONS,
            timeout_graceful_shutdown=10,
        )
        host = f"[{options.host}]" if ":" in options.host else options.host
        url = f"http://{host}:{listener.getsockname()[1]}"
        tell("serve_started", url=url, path=desk.store.path)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    return 0


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        cause = error if isinstance(error, OSError) else Words("serve_port_range")
        raise ContrastaError(
            Words("serve_cannot_listen", host=host, port=port, cause=cause)
        ) from error
    # Connections inherit this. Without it, each answer on a reused one waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _accounts(options: argparse.Namespace) -> "Accounts":
    from contrasta.desk.accounts import Accounts
    from contrasta.desk.database import Database
    from contrasta.storage.file import default_path

    return Accounts(Database(options.db or default_path()))


def _add_reviewer(options: argparse.Namespace) -> int:
    if sys.stdin.isatty():
        password = getpass.getpass(worded(Words("reviewer_password", name=options.name)))
        if getpass.getpass(worded(Words("reviewer_password_again"))) != password:
            raise ContrastaError(Words("reviewer_passwords_differ"))
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    _accounts(options).add(options.name, password)
    tell("reviewer_added", name=options.name)
    return 0


def _remove_reviewer(options: argparse.Namespace) -> int:
    _accounts(options).remove(options.name)
    return 0


def _list(options: argparse.Namespace) -> int:
    for name in _accounts(options).names():
        print(name)
    return 0


def _backup(options: argparse.Namespace) -> int:
    from contrasta.storage.file import backup, default_path

    path, copy = options.db or default_path(), options.copy
    if not path.is_file():
        raise ContrastaError(Words("backup_no_store", path=path))
    if os.path.lexists(copy):
        raise ContrastaError(Words("backup_exists", copy=copy))
    copy.parent.mkdir(parents=True, exist_ok=True)
    backup(path, copy)
    tell("backup_done", path=path, copy=copy)
    return 0
