"""How much data a user may bring."""

MOST_ROWS = 50_000
MOST_BYTES = 10 * 2**20
