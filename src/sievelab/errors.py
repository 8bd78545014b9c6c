"""The one kind of error that is the user's to mend."""


class SievelabError(ValueError):
    """Bad input or configuration. The message names the file, place and cause, and is shown without a traceback."""
