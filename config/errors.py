class MailroomError(Exception):
    """A problem that the user can mend. Its message names the cause and is shown without a traceback."""
