"""Fits agents/scheduler/grammar/second_opinion.json to the mails here: `python -m benchmarks.meetings`."""

import os

import django

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from benchmarks.meetings import fitting

    fitting.teach()
