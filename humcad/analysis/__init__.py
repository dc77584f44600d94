"""Layer 3: functions from a score to plain results."""
