from django.db import migrations

# Finds "orçamento" from "orcamento". It does not stem, because one inbox mixes languages.
CREATE = """
CREATE TEXT SEARCH CONFIGURATION unaccented (COPY = simple);
ALTER TEXT SEARCH CONFIGURATION unaccented ALTER MAPPING FOR hword, hword_part, word WITH unaccent, simple;
"""


class Migration(migrations.Migration):
    dependencies = [("knowledge", "0001_extensions")]
    operations = [migrations.RunSQL(CREATE, "DROP TEXT SEARCH CONFIGURATION unaccented")]
