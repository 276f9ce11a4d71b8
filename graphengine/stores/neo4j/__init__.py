"""The store on a Neo4j server. Its Cypher is in the project's cypher/ folder."""

from graphengine.stores.neo4j.store import Neo4jStore

__all__ = ["Neo4jStore"]
