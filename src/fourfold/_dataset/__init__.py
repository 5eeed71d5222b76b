"""From a table's cells to the rows that count, in memory, in passes over a large file, or on Spark.

`ColumnRoles` says what each column is for. `parse_batch` turns one batch's cells into arrays, with
a `TableProfile` of what it saw. Profiles add up; from their sum the `Codebook` settles what needs the
whole table, or refuses it, and then turns each parsed batch into `CheckedRows`. A `Dataset` answers a
report's questions about those rows.
"""
