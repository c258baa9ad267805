"""Results as the rows of a spreadsheet."""
