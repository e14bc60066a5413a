"""Schemathesis sends each described route what fits its description, and what does not."""

import os
import subprocess
import sys

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings

from table.play.known_commands import COMMAND_TYPES
from tests.rig import CODE, rigged

# Raise this for a longer search.
EXAMPLES = os.environ.get("CHARMTRAY_FUZZ_EXAMPLES", "10")
CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"
# Streams never end, and wrong codes would shut the rest of the run out.
LEFT_OUT = "/events$|^/pair$"


def test_every_route_that_answers_with_json_names_its_model(tmp_path):
    with rigged(tmp_path / "data", "none") as rig:
        paths = rig.app.openapi()["paths"]
    unnamed = [
        f"{method} {path}"
        for path, operations in paths.items()
        for method, operation in operations.items()
        for status, response in operation["responses"].items()
        if status.startswith("2")
        and (answer := response.get("content", {}).get("application/json"))
        if "$ref" not in answer["schema"]
    ]
    assert unnamed == []


@pytest.mark.parametrize(("camera", "paths"), [("demo", "."), ("browser", "^/ui/camera/")])
@pytest.mark.slow
def test_no_request_causes_a_server_error(tmp_path, camera, paths):
    with rigged(tmp_path / "data", camera) as rig:
        rig.client.command({"type": "add_samples"})
        run = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli", "run"),
                f"http://127.0.0.1:{rig.site.port}/openapi.json",
                *("--header", f"Authorization: Bearer {CODE}"),
                *("--include-path-regex", paths, "--exclude-path-regex", LEFT_OUT),
                *("--checks", CHECKS),
                *("--phases", "coverage,fuzzing", "--max-examples", EXAMPLES, "--seed", "1"),
                *("--suppress-health-check", "all", "--request-timeout", "60"),
            ],
            cwd=tmp_path,
            env={**os.environ, "NO_PROXY": "127.0.0.1"},
            capture_output=True,
            text=True,
        )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "passed" in run.stdout


@pytest.mark.slow
def test_no_command_on_the_current_version_causes_a_server_error(rig):
    """Above, nearly every command is stale, and so never reaches a game."""
    drafts = schemathesis.openapi.from_dict(rig.app.openapi())["/ui/preview"]["POST"].as_strategy()

    @settings(max_examples=5 * int(EXAMPLES), suppress_health_check=list(HealthCheck))
    @given(drafts)
    def play(draft):
        assert rig.client.command(draft.body["command"]).status_code in (200, 422)

    for game in rig.client.state()["table"]["games"]:
        rig.client.command({"type": "choose_game", "game": game["id"]})
        rig.client.command({"type": "add_samples"})
        play()


@pytest.mark.slow
def test_no_command_of_the_tray_causes_a_server_error(tmp_path):
    with rigged(tmp_path / "data", "demo") as rig:
        description = rig.app.openapi()
        commands = description["components"]["schemas"]["Envelope"]["properties"]["command"]
        # A new code would shut the rest of the run out, and no test may post to Discord.
        left_out = {"code.change", "discord.test", *COMMAND_TYPES}
        names = commands["discriminator"]["mapping"].keys() - left_out
        assert {"demo.throw", "lesson.face", "setup.drag", "rule_file.save"} <= names
        for name in sorted(names):
            schema = {"$ref": commands["discriminator"]["mapping"][name]}
            description["paths"]["/ui/commands"]["post"]["requestBody"]["content"] = {
                "application/json": {"schema": schema}
            }
            drafts = schemathesis.openapi.from_dict(description)["/ui/commands"]["POST"]

            @settings(max_examples=int(EXAMPLES), suppress_health_check=list(HealthCheck))
            @given(drafts.as_strategy())
            def play(draft):
                assert rig.client.command(draft.body).status_code in (200, 409, 422)

            play()
