"""Results that leave the page: pictures, tables, weights and notebooks."""
