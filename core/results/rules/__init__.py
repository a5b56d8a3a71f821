"""What a rule comes to: its goal, its review zone, its capacity and its money."""
