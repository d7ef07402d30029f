"""Reading Excel workbooks."""

VERSION = "1.5.0.1"
