from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from config.commands import MailroomCommand
from knowledge import shops
from knowledge.models import Product, Shop


class Command(MailroomCommand):
    help = "Loads a folder's shop.json, catalog.csv and policies/, and indexes them. Safe to repeat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        from knowledge.documents import terminal

        report = shops.read_shop(folder)
        self.stdout.write(f"{Shop.current().name}: {Product.objects.filter(active=True).count()} products.")
        terminal.update_index(report, self.stdout)
