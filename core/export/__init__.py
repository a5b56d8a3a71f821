"""Images, rows, figures and the report, as files."""
