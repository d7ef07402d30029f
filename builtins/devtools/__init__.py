"""Installing packages from GitHub, archives and folders."""

VERSION = "2.4.6"
REEXPORTS = {"remotes": ("install_github", "install_local", "install_url", "install_cran")}
