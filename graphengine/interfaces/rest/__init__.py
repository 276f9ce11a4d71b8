"""The REST service. docs/rest.md is its manual."""

from graphengine.interfaces.rest.app import create_app

__all__ = ["create_app"]
