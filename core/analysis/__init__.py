"""The user's choices, the study that they lead to, and the ways to repeat it."""
