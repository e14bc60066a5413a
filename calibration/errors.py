"""Why calibration said no. Each message is for the players, and names the cause and the cure."""


class CalibrationError(Exception):
    """Nothing was changed."""


class OutdatedError(CalibrationError):
    """What was tapped is no longer what the tray shows."""
