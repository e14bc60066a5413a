"""What every game builds on: a check, its judging, its ledger, and a game's sheets."""
