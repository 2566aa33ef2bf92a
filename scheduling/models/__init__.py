from scheduling.models.external import ExternalCalendar
from scheduling.models.hours import Calendar, ClosedDay, OpeningHours
from scheduling.models.meetings import CalendarChange, Meeting

__all__ = ["Calendar", "CalendarChange", "ClosedDay", "ExternalCalendar", "Meeting", "OpeningHours"]
