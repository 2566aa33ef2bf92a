from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("triage", "0002_initial"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="run",
            name="run_unfinished",
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("finished_at", None)), fields=["conversation"], name="run_unfinished"
            ),
        ),
    ]
