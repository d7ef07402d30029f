"""Classification by nearest neighbours."""

VERSION = "7.3-24"
