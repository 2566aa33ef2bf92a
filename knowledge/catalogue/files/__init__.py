"""Reads a catalogue file as shops really save it."""
