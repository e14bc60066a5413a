"""Why the table said no. Each message is for the players, and names the cause and the cure."""


class TableError(Exception):
    """Nothing was changed."""


class RefusedError(TableError):
    """The rules, or the state of the table, do not allow this."""


class StaleError(TableError):
    """The table changed after the sender last saw it."""


class StorageError(TableError):
    """The journal cannot be opened, read or written."""


class DamagedJournalError(StorageError):
    """The journal is damaged or missing, and only a backup or a fresh start will do."""


class JournalInUseError(StorageError):
    """Another server has the journal open."""
