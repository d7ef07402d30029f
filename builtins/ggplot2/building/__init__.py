"""From a plot object to the numbers that it shows. Nothing here imports plotnine."""
