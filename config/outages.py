"""What is raised when Postgres is out of reach, through Django's connection or one of our own."""

import psycopg
from django import db

# Without the database no failure can be recorded either, so these end the work and it is tried again.
DATABASE_DOWN = (db.InterfaceError, db.OperationalError, psycopg.InterfaceError, psycopg.OperationalError)
