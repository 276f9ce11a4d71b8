"""Pins what users build on: Python names, commands and flags, REST routes and MCP tools.

A line of public_api.txt that changes or goes breaks someone's code. After a change that is meant,
write the file again with `python -m tests.test_public_api`, and read its diff.
"""

import argparse
import asyncio
import dataclasses
import inspect
from pathlib import Path

from pydantic import BaseModel

import graphengine
from graphengine.interfaces.cli.parser import build_parser
from graphengine.interfaces.mcp.server import _Server
from graphengine.interfaces.rest import create_app
from graphengine.interfaces.service.policy import Policy

PIN = Path(__file__).with_name("public_api.txt")
POLICY = Policy(keys=None, max_body=1, max_queue=1, rate_limit=0)


def signature(function):
    """Names, kinds and defaults. Annotations are left out: each Python prints them differently."""
    bare = inspect.Parameter.empty
    parameters = inspect.signature(function).parameters.values()
    kept = [one.replace(annotation=bare) for one in parameters if one.name not in ("self", "cls")]
    return str(inspect.Signature(kept))


def members(kind):
    """Its fields, then the attributes that graphengine's own classes give it."""
    if issubclass(kind, BaseModel):
        yield from kind.model_fields
    elif dataclasses.is_dataclass(kind):
        yield from (field.name for field in dataclasses.fields(kind) if field.name[0] != "_")
    own = [base for base in kind.__mro__ if base.__module__.startswith("graphengine")]
    for name in sorted({name for base in own for name in vars(base)} - {"model_config"}):
        value = inspect.getattr_static(kind, name)
        function = getattr(value, "__func__", value)
        is_ours = inspect.isfunction(function) and function.__module__.startswith("graphengine")
        if is_ours and (name == "__init__" or name[0] != "_"):
            yield f"{name}{signature(function)}"
        elif name[0] != "_" and not callable(function):
            yield name


def python_lines():
    for name in sorted(graphengine.__all__):
        value = getattr(graphengine, name)
        if not isinstance(value, type):
            yield f"{name}{signature(value)}"
        elif issubclass(value, Exception):
            yield f"{name}({', '.join(base.__name__ for base in value.__bases__)})"
        elif value is graphengine.AsyncMemory:
            yield name
        else:
            yield from (f"{name}.{member}" for member in dict.fromkeys(members(value)))


def command_lines(parser):
    words, subcommands = [], {}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            subcommands = action.choices
        elif not action.option_strings:
            words.append(f"[{action.dest}]" if action.nargs == "?" else f"<{action.dest}>")
    flags = {flag for action in parser._actions for flag in action.option_strings}
    yield " ".join([parser.prog, *words, *sorted(flags - {"-h", "--help"})])
    for name in sorted(subcommands):
        yield from command_lines(subcommands[name])


def arguments(schema):
    required = schema.get("required", ())
    return [name if name in required else f"{name}?" for name in schema.get("properties", ())]


def route_lines(memory):
    document = create_app(memory, POLICY)._app.openapi()
    schemas = document["components"]["schemas"]
    for path, methods in sorted(document["paths"].items()):
        for method, route in sorted(methods.items()):
            query = [one for one in route.get("parameters", ()) if one["in"] == "query"]
            words = [one["name"] + ("" if one["required"] else "?") for one in query]
            for body in route.get("requestBody", {}).get("content", {}).values():
                row = body["schema"].get("items", body["schema"])
                fields = " ".join(sorted(arguments(schemas[row["$ref"].rpartition("/")[2]])))
                words.append(f"{{{fields}}}" if row is body["schema"] else f"[{{{fields}}}]")
            yield " ".join([method.upper(), path, *sorted(words)])


def tool_lines(memory):
    for tool in asyncio.run(_Server(memory, POLICY, ()).list_tools()):
        yield " ".join([tool.name, *sorted(arguments(tool.input_schema))])


def surface():
    with graphengine.Memory(":memory:", worker=False) as memory:
        parts = {
            "Python": python_lines(),
            "Commands": command_lines(build_parser()),
            "REST routes; ? is optional, and {} the body": route_lines(memory),
            "MCP tools": tool_lines(memory),
        }
        return "\n".join("\n".join([f"# {name}", *lines, ""]) for name, lines in parts.items())


def test_the_public_surface_is_the_pinned_one():
    hint = "If this change is meant, run `python -m tests.test_public_api`."
    assert surface().splitlines() == PIN.read_text("utf-8").splitlines(), hint


def test_async_memory_has_the_same_methods():
    assert list(members(graphengine.AsyncMemory)) == list(members(graphengine.Memory))


if __name__ == "__main__":
    PIN.write_text(surface(), "utf-8")
