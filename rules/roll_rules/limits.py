"""How large a rule may be. Together these bound the work of reading one and of judging a throw."""

MAX_DICE = 60
"""In one throw."""

MAX_THROWS = 30
"""In one roll. A rule that calls for more is stopped, and its dice are judged as they stand."""

MAX_SCORE = 10**9

MAX_LENGTH = 8000
"""Characters in a rule's file."""

MAX_LINES = 200

MAX_TEXT = 80
"""Characters in a name, a label or what an outcome says."""

MAX_ENTRIES = 24
"""Inputs, tallies, throws or outcomes, of each."""

MAX_TERMS = 80
"""Numbers, names, operators and calls in one formula."""

MAX_MEASURES = 24
"""Different calls such as `count(value == 6)` in one rule."""

MAX_NUMBER = 999
"""An input, or the value of a face."""

MAX_RESULT = 10**15
"""What a formula could reach at the very most. A browser holds such numbers exactly."""

MAX_REROLLS = 9

MAX_ODDS_STEPS = 300_000
"""The work spent on one set of odds. It is enough to add up 60 dice."""
