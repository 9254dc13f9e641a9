"""The calculators, which need no file. Each declares its inputs once, for all three doors."""
