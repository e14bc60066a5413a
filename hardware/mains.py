"""How fast lamps flicker here, for as long as nobody has said."""

from pathlib import Path

LOCAL_TIME = Path("/etc/localtime")

SIXTY_HZ_ZONES = (
    *("America/", "Canada/", "US/", "Pacific/Honolulu"),
    *("Asia/Manila", "Asia/Riyadh", "Asia/Seoul", "Asia/Taipei"),
)
FIFTY_HZ_AMERICA = (
    *("America/Argentina/", "America/Asuncion", "America/Jamaica"),
    *("America/La_Paz", "America/Montevideo", "America/Santiago"),
)


def local_mains_hz() -> int:
    """Guessed from the time zone, which Raspberry Pi Imager sets."""
    zone = str(LOCAL_TIME.resolve()).partition("zoneinfo/")[2]
    return 60 if zone.startswith(SIXTY_HZ_ZONES) and not zone.startswith(FIFTY_HZ_AMERICA) else 50
