"""Images become dice, and timed images become rolls."""

import os

# Unless this is set before it is imported, onnxruntime sends usage reports to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
