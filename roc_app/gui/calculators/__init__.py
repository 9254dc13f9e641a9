"""The calculators' windows. Nothing here is imported until one of them is opened."""
