"""What is wrong with a catalogue file."""

from django.utils.translation import gettext as _

from config.errors import MailroomError

SHOWN = 20


class CatalogueError(MailroomError):
    def __init__(self, *problems: str) -> None:
        self.problems = list(problems[:SHOWN])
        if len(problems) > SHOWN:
            self.problems.append(_("…and %(count)s more.") % {"count": len(problems) - SHOWN})
        super().__init__("\n".join([*self.problems, _("Nothing was imported.")]))


class CellError(ValueError):
    """Says what is wrong with a value. Whoever catches it adds the row and the column."""
