"""How the shop's knowledge tells the packages above it about a change. Sent after commit."""

from django.dispatch import Signal

# Argument: `skus`, the products whose name, price, stock or availability changed.
products_changed = Signal()
