"""How much the table takes. Each limit lies well above real use."""

MAX_NAME_LENGTH = 80
"""Characters in the name of a campaign, character, skill, trick, asset or challenge."""

MAX_ID_LENGTH = 100
"""Characters in the id of a command, roll, picture or tray die."""

MAX_SHEETS = 100
"""Characters, species or challenges, of each, in one game of one campaign."""

MAX_ASSETS = 30
"""Assets of one character."""

MAX_CAMPAIGNS = 100

MAX_DICE = 60
"""Dice in one check: a wargame's largest handful."""

MAX_TRAY_DICE = 200
"""Dice in one roll, leaving room for clutter that the reader took for dice."""

MAX_NUMBER = 999
"""Charm points, a challenge's total, and the like."""

MAX_SERIAL = 2**53 - 1
"""Ids and versions: the largest whole number that a browser holds exactly."""

UNDO_STEPS = 1000
"""Steps that can be undone in each campaign: several long evenings."""

RECENT_CHECKS = 8
"""Checks of this game session that can still be corrected. Older ones need undo."""

MAX_QUEUED = 20
"""Checks that wait for their dice behind the open one."""

MAX_CAMPAIGN_FILE_BYTES = 64 * 2**20
"""The records of an exported campaign, which are compressed."""
