"""The errors that Baton expects. Each message names the cause and the mend."""


class BatonError(Exception):
    """Baton could not do what was asked. The command line exits with `exit_code`."""

    exit_code = 1


class Refusal(BatonError):
    """A well-formed request that the task's rules do not allow. Nothing was changed."""


class WrongCall(BatonError):
    """An unknown verb, flag, field or setting, or a missing argument. Nothing was changed."""

    exit_code = 2


class StoreError(BatonError):
    """The store cannot be opened or written."""
