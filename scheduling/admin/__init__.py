from scheduling.admin import external, hours, meetings

__all__ = ["external", "hours", "meetings"]
