"""Commands that serve a memory, and the keys that guard it: serve, mcp and keys."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING, Any, Literal

from graphengine.errors import InputError, needing_extra
from graphengine.interfaces.cli import options
from graphengine.interfaces.cli.opening import open_memory
from graphengine.interfaces.cli.options import Commands, add_command, setting
from graphengine.interfaces.cli.output import one_line, report, say
from graphengine.memory import Memory

if TYPE_CHECKING:
    from starlette.types import ASGIApp

    from graphengine.interfaces.service.keys import Key, KeyFile
    from graphengine.interfaces.service.policy import Policy

_HOST, _REST_PORT, _MCP_PORT, _RATE_LIMIT = "127.0.0.1", 8000, 8001, 6000


def register(commands: Commands) -> None:
    flags = _server_flags, _keys_flag, options.models
    serve = add_command(commands, "serve", _serve, "run the REST service", *flags, is_service=True)
    serve.set_defaults(port=_REST_PORT)
    summary = "run the MCP server, over stdio or HTTP"
    mcp = add_command(commands, "mcp", _mcp, summary, *flags, is_service=True)
    mcp.set_defaults(port=_MCP_PORT)
    mcp.add_argument("--http", action="store_true", help="serve streamable HTTP at /mcp")
    also = "another space that tools may read, where there are no keys (repeatable)"
    mcp.add_argument("--also", action="append", default=[], metavar="NAME", help=also)

    keys = commands.add_parser("keys", help="create, list and revoke the servers' API keys")
    actions = keys.add_subparsers(dest="action", metavar="ACTION", required=True)
    create = add_command(actions, "create", _create, "make a key, and show it once", _keys_flag)
    # Here --space may be repeated, and a key never gets a space that was not named.
    for group in (create, *create._action_groups):
        group.conflict_handler = "resolve"
    create.add_argument(
        "--space", action="append", dest="spaces", metavar="NAME", help="a space (repeatable)"
    )
    create.add_argument("--all-spaces", action="store_true", help="every space, new ones too")
    create.add_argument("--write", action="store_true", help="let it add, change and erase")
    create.add_argument("--metrics", action="store_true", help="let it read /metrics")
    create.add_argument("--name", default="", help="a note on whose it is")
    add_command(actions, "list", _list, "list the keys, without their secrets", _keys_flag)
    revoke = add_command(actions, "revoke", _revoke, "stop a key from working", _keys_flag)
    revoke.add_argument("id", help="the key's id, or the key itself")


def _keys_flag(parser: ArgumentParser) -> None:
    setting(parser, "--keys", "FILE", "the file of API keys")


def _server_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default=_HOST, help="any but loopback needs --keys (default: %(default)s)")
    add("--port", type=_count, help="0 takes a free one (default: %(default)s)")
    add("--no-worker", action="store_true", help="leave the queue to `graphengine worker`")
    limit: dict[str, Any] = {"type": _positive, "metavar": "N"}
    add("--max-body", default=8 * 2**20, help="bytes a request (default: %(default)s)", **limit)
    add("--max-queue", default=10_000, help="unread episodes a space (default: 10000)", **limit)
    rate = f"requests a minute for each key; 0 is no limit (default: {_RATE_LIMIT}, with --keys)"
    add("--rate-limit", type=_count, metavar="N", help=rate)


def _count(text: str, least: int = 0) -> int:
    if not text.isdecimal() or int(text) < least:
        raise ArgumentTypeError(f"expected a whole number from {least} up")
    return int(text)


def _positive(text: str) -> int:
    return _count(text, 1)


def _serve(args: Namespace) -> None:
    policy = _policy(args)
    with needing_extra("rest"):
        import uvicorn  # noqa: F401  # FastAPI does not bring it.

        from graphengine.interfaces.rest import create_app

    with _opened(args, _worker(args, every_space=True)) as memory:
        _listen(args, create_app(memory, policy), policy, "")


def _mcp(args: Namespace) -> None:
    if not args.http:
        if (args.host, args.port) != (_HOST, _MCP_PORT):
            raise InputError("--host and --port are for HTTP. Add --http, or leave them out.")
        # Whoever starts the process can read the database anyway.
        args.keys = None
    policy = _policy(args)
    if policy.keys and args.also:
        raise InputError("With --keys, each key names the spaces that it reads. Leave --also out.")
    with needing_extra("mcp"):
        from graphengine.interfaces.mcp import create_app, serve_stdio

    worker = args.http and _worker(args, every_space=bool(args.keys))
    with _opened(args, worker) as memory:
        if args.http:
            _listen(args, create_app(memory, policy, args.also), policy, "/mcp")
        else:
            serve_stdio(memory, policy, args.also, starts_worker=not args.no_worker)


def _opened(args: Namespace, worker: bool | Literal["all"]) -> Memory:
    from graphengine.interfaces.service.logs import log_as_json

    # Before the worker starts, since its warnings may quote users.
    log_as_json()
    return open_memory(args, create=True, worker=worker)


def _worker(args: Namespace, *, every_space: bool) -> bool | Literal["all"]:
    return "all" if every_space and not args.no_worker else not args.no_worker


def _policy(args: Namespace) -> "Policy":
    from graphengine.interfaces.service.policy import Policy

    keys = _key_file(args) if args.keys else None
    rate_limit = (_RATE_LIMIT if keys else 0) if args.rate_limit is None else args.rate_limit
    policy = Policy(keys, args.max_body, args.max_queue, rate_limit)
    policy.check_address(args.host)
    if keys:
        keys.grants()
    return policy


def _listen(args: Namespace, app: "ASGIApp", policy: "Policy", path: str) -> None:
    from graphengine.interfaces.service.listening import listen
    from graphengine.interfaces.service.logs import log_event

    def announce(url: str) -> None:
        keys = len(policy.keys.grants()) if policy.keys else None
        log_event("listening", url=url + path, keys=keys)
        if keys == 0:
            log_event("There are no keys, so all are refused. Run `graphengine keys create`.")
        if args.json:
            print(json.dumps({"url": url + path}), flush=True)

    listen(app, args.host, args.port, announce)


def _key_file(args: Namespace) -> "KeyFile":
    from graphengine.interfaces.service.keys import KeyFile

    if not args.keys:
        raise InputError("Name the file of keys with --keys or GRAPHENGINE_KEYS.")
    return KeyFile(args.keys)


def _create(args: Namespace) -> None:
    if args.spaces and args.all_spaces:
        raise InputError("Give either --space or --all-spaces, not both.")
    if not (args.spaces or args.all_spaces or args.metrics):
        raise InputError("Say what the key is for: --space NAME, --all-spaces or --metrics.")
    spaces = None if args.all_spaces else args.spaces or []
    key, secret = _key_file(args).create(
        spaces, write=args.write, metrics=args.metrics, name=args.name
    )
    report(args, {"key": secret, **_shown(key)}, secret)
    if not args.json:
        say(f"Keep this key: it is not shown again. Its id is {key.id}.")


def _list(args: Namespace) -> None:
    keys = _key_file(args).keys()
    lines = "\n".join(map(_described, keys)) or "There are no keys."
    report(args, [_shown(key) for key in keys], lines)


def _revoke(args: Namespace) -> None:
    key = _key_file(args).revoke(args.id)
    report(args, _shown(key), f"Revoked {key.id}.")


def _shown(key: "Key") -> dict[str, Any]:
    return key.model_dump(mode="json", exclude={"sha256"})


def _described(key: "Key") -> str:
    access = "revoked" if key.revoked_at else "write" if key.write else "read"
    scope = ["all spaces"] if key.spaces is None else [repr(space) for space in key.spaces]
    scope += ["metrics"] if key.metrics else []
    note = f"  ({one_line(key.name)})" if key.name else ""
    return f"{key.id}  {key.created_at:%Y-%m-%d}  {access:7}  {', '.join(scope)}{note}"
