"""Files and frames to checked columns.

A `TableReader` hands over the cells of the named columns in batches, whatever the format. `digest` gives
one batch's cells their meaning and a `TableProfile` of what it saw. Surveys add up; from their sum `Codebook`
settles what needs the whole table, or refuses it, and then turns each digest into rows that count.
"""
