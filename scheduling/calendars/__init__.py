"""The shop's own calendars: ICS addresses and CalDAV."""
