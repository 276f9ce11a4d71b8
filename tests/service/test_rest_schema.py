"""Requests that schemathesis makes up from the OpenAPI document, valid and not."""

import os

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

# For each route and each mode. A longer run: GRAPHENGINE_TEST_EXAMPLES=200.
EXAMPLES = int(os.environ.get("GRAPHENGINE_TEST_EXAMPLES", "4"))
CHECKS = [schemathesis.checks.not_a_server_error, schemathesis.checks.response_schema_conformance]


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode), ids=lambda mode: mode.value)
def test_no_request_gets_a_server_error_or_an_undeclared_body(server, client, space, mode):
    schema = schemathesis.openapi.from_dict(server.client().get("/openapi.json").json())
    headers = {"Authorization": f"Bearer {server.key(space, metrics=True)}"}
    statuses = set()

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(data=st.data())
    def check(operation, session, data):
        case = data.draw(operation.as_strategy(generation_mode=mode))
        # A made-up space would be empty, and the key's only to be refused.
        if "{space}" in operation.path:
            case.path_parameters = {**case.path_parameters, "space": space}
        response = case.call(base_url=server.url, session=session, headers=headers)
        case.validate_response(response, checks=CHECKS)
        statuses.add(response.status_code)

    with requests.Session() as session:
        session.trust_env = False
        for found in schema.get_all_operations():
            operation = found.ok()
            if mode.value == "positive" or len(operation.query) or len(operation.body):
                client.post("/episodes", json={"text": "holds Ada lives_in Oslo"})
                check(operation, session)
    assert statuses >= ({200, 202} if mode.value == "positive" else {422})
