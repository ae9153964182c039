"""Schema, migrations, queries and jobs: the only package with SQL."""
