"""Every figure, described once, with its interval and its paired difference."""
