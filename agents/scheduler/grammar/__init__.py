"""Reads the days, times and zones that a mail asks for. The words are in each language's times.toml.

text -> tokens -> pieces -> mentions -> roles -> windows -> request
"""
