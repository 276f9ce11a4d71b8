"""The driver's errors, as graphengine's."""

from neo4j import exceptions

from graphengine.errors import GraphEngineError, InputError, StoreError, StoreUnavailableError
from graphengine.stores.neo4j.address import Address

OLDEST_SERVER = (5, 26)
DRIVER_ERRORS = (exceptions.GqlError, OSError, UnicodeEncodeError, OverflowError)

_PASSING_CODES = (
    # Another transaction deleted a row while this one was reading it.
    "Statement.EntityNotFound",
    # Another process was creating the same index.
    "Schema.EquivalentSchemaRuleAlreadyExists",
    # The server is shutting down.
    "Transaction.Terminated",
    "Transaction.LockClientStopped",
    "Transaction.TransactionStartFailed",
)


class PassingFault(StoreUnavailableError):
    """The same transaction may succeed in a moment."""


class Unreachable(PassingFault):
    """There is no connection to the server."""


def unsupported_server(address: Address, version: str) -> StoreError:
    return StoreError(
        f"The server at {address.uri} is {version}. graphengine needs Neo4j "
        f"{OLDEST_SERVER[0]}.{OLDEST_SERVER[1]} or later: upgrade it, or check the port."
    )


def translated(error: Exception, address: Address) -> GraphEngineError:
    code = error.code if isinstance(error, exceptions.Neo4jError) else ""
    cause = error.message if isinstance(error, exceptions.Neo4jError) else str(error)
    cause = cause.partition("\n")[0].rstrip(".:") or type(error).__name__
    if isinstance(error, UnicodeEncodeError):
        return InputError("The text holds half of a surrogate pair. Give valid Unicode.")
    if isinstance(error, OverflowError):
        return InputError("A number does not fit in 64 bits. Give a smaller one.")
    if isinstance(error, exceptions.AuthError) or code.endswith("AuthenticationRateLimit"):
        return StoreError(
            f"Neo4j at {address.uri} refused the user name or password ({cause}). Give them as "
            "arguments, in the URL, or in NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    if code.endswith("DatabaseNotFound"):
        return StoreError(
            f"Neo4j at {address.uri} has no database {address.database!r}. "
            "Create it, or leave the name out to use the default one."
        )
    if isinstance(error, exceptions.UnsupportedServerProduct):
        return unsupported_server(address, "too old for the driver, or not Neo4j")
    lost = (exceptions.ServiceUnavailable, exceptions.SessionExpired, OSError)
    if isinstance(error, (*lost, exceptions.ConnectionPoolError)):
        return Unreachable(
            f"Cannot reach Neo4j at {address.uri} ({cause}). Check that Neo4j "
            f"{OLDEST_SERVER[0]}.{OLDEST_SERVER[1]} or later is running, and that this is its "
            "Bolt port."
        )
    is_retryable = isinstance(error, exceptions.Neo4jError) and error.is_retryable()
    if is_retryable or code.endswith(_PASSING_CODES):
        return PassingFault(f"Neo4j at {address.uri} is not ready ({cause}). Try again later.")
    return StoreError(f"Neo4j at {address.uri} refused the request: {cause}. Nothing was changed.")
