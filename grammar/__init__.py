"""The grammar of R, for Lark."""
