"""What R Markdown documents use of rmarkdown; `minir knit` renders them."""

VERSION = "2.32"
