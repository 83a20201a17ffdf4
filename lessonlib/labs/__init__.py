"""The checks that the lab notebooks call. Each says what is wrong, and never raises."""
