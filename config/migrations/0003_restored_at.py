from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("config", "0002_model_pace"),
    ]

    operations = [
        migrations.AddField(
            model_name="installation",
            name="restored_at",
            field=models.DateTimeField(null=True),
        ),
    ]
