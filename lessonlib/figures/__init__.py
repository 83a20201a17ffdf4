"""Figures and widgets: one module for each lesson. They take results, and compute none."""
