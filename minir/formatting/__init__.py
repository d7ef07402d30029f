"""Numbers, strings, vectors and matrices as R lays them out."""
