from typing import Any

from config.commands import MailroomCommand
from config.errors import MailroomError


class Command(MailroomCommand):
    help = "Fit the built-in classifier to the example mails, and print its cross-validated figures."
    needs_database = False

    def handle(self, *args: Any, **options: Any) -> None:
        from agents.classifier.network import WEIGHTS
        from agents.classifier.training import corpus, validation
        from knowledge.encoder import encode

        try:
            from agents.classifier.training.fitting import fit
        except ModuleNotFoundError as error:
            raise MailroomError("Training needs scikit-learn: install Mailroom's `dev` extra.") from error

        samples = corpus.originals()
        network, held_out = fit(samples, corpus.paddings(), encode)
        network.save(WEIGHTS, corpus.fingerprint())
        self.write_json(validation.figures(samples, held_out))
