"""The type of a new table's column. Where SQLAlchemy's own choice for a database would lose something, another."""

from typing import Any

import polars as pl
import sqlalchemy as sql
from sqlalchemy.sql.type_api import TypeEngine, to_instance

MYSQL = ("mysql", "mariadb")
_SHORT, _LONG = 255, 2000  # bytes


def text_type(longest: int, is_key: bool, dialect: sql.Dialect) -> TypeEngine[Any]:
    """In most databases, unbounded text cannot be compared or indexed."""
    if dialect.name in ("sqlite", "postgresql"):
        return sql.Text()
    if dialect.name in MYSQL:
        from sqlalchemy.dialects import mysql

        # A row holds only a few dozen bounded columns, and the usual collation takes the key "ann" for "Ann".
        bounded = mysql.VARCHAR(max(longest, _SHORT), charset="utf8mb4", collation="utf8mb4_bin")
        return bounded if is_key else mysql.LONGTEXT(charset="utf8mb4")
    if longest > _LONG:
        return sql.NVARCHAR() if dialect.name == "mssql" else sql.UnicodeText()
    return sql.Unicode(_SHORT if longest <= _SHORT else _LONG)


def other_type(dtype: pl.DataType, dialect: sql.Dialect) -> TypeEngine[Any]:
    if isinstance(dtype, pl.Datetime):
        return _moment(dtype.time_zone is not None, dialect)
    if isinstance(dtype, pl.Decimal):
        return sql.Numeric(dtype.precision, dtype.scale)
    if dtype.is_numeric():
        return sql.BigInteger() if dtype.is_integer() else sql.Double()
    if dtype == pl.Time:
        return sql.Unicode(18) if dialect.name == "oracle" else sql.Time()  # Oracle has no time of day
    return sql.Date() if dtype == pl.Date else sql.Boolean()


def _moment(zoned: bool, dialect: sql.Dialect) -> TypeEngine[Any]:
    """With fractions of a second, and for any year."""
    if dialect.name in MYSQL:
        from sqlalchemy.dialects import mysql

        return mysql.DATETIME(fsp=6)
    if dialect.name == "mssql":
        from sqlalchemy.dialects import mssql

        return to_instance(mssql.DATETIMEOFFSET if zoned else mssql.DATETIME2)
    return sql.TIMESTAMP(timezone=zoned) if dialect.name == "oracle" else sql.DateTime(timezone=zoned)
