"""The icon, the samples and the report template."""
