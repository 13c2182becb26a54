"""All that a person reads: words, tables, charts and pages, and results on disk."""
