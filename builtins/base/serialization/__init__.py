"""R's serialization format, as "R Internals" describes it: `.rds` and `.RData` files."""
