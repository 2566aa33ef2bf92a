"""How the inbox has been doing."""
