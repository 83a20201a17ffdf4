"""The library behind a short course on modelling uncertainty. Import its modules by name."""
