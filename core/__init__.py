"""Everything that Sugarcube computes. Nothing here needs a screen."""

VERSION = "2.2.0"
