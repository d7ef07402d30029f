"""From a built plot to the display list, through plotnine."""
