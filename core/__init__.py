"""Everything that Sugarcube computes. Nothing here needs a screen."""

VERSION = "1.0.0"
