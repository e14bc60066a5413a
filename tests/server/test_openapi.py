"""Schemathesis sends each described route what fits its description, and what does not."""

import os
import subprocess
import sys

from tests.rig import CODE, Demo, rigged

# Raise this for a longer search.
EXAMPLES = os.environ.get("CHARMTRAY_FUZZ_EXAMPLES", "10")
CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"
# Streams never end, and a new code would shut the rest of the run out.
LEFT_OUT = "/events$|^/ui/code$|^/pair$"


def test_no_request_causes_a_server_error(tmp_path):
    with rigged(tmp_path / "data", Demo()) as rig:
        rig.client.command({"type": "add_samples"})
        run = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli", "run"),
                f"http://127.0.0.1:{rig.site.port}/openapi.json",
                *("--header", f"Authorization: Bearer {CODE}"),
                *("--checks", CHECKS, "--exclude-path-regex", LEFT_OUT),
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
