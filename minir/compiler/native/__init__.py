"""Hot numeric loops and functions as machine code, through LLVM."""
