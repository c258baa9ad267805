"""Users' code: their formulas, and their real libraries."""
