# Writes builtins/PACKAGE/data/NAME.rds for each data set that minir ships.
# Run it with GNU R from the project's root: Rscript tools/export_datasets.R [PACKAGE...]
packages <- commandArgs(trailingOnly = TRUE)
if (!length(packages)) packages <- c("datasets", "MASS", "boot", "carData", "lattice", "ggplot2", "lmtest", "dplyr", "tidyr", "stringr", "forcats", "reshape2")
# Each is larger than most other data sets of its package together.
left_out <- c("MplsStops", "world_bank_pop", "cms_patient_care", "cms_patient_experience", "construction")

for (package in packages) {
  sets <- .getNamespaceInfo(loadNamespace(package), "lazydata")
  folder <- file.path("builtins", package, "data")
  dir.create(folder, recursive = TRUE, showWarnings = FALSE)
  for (name in setdiff(ls(sets), left_out)) {
    value <- get(name, sets)
    compress <- if (object.size(value) > 2e5) "xz" else "gzip"
    # On macOS and Windows, co2.rds and CO2.rds would be one file.
    has_twin <- name != tolower(name) && tolower(name) %in% ls(sets)
    place <- if (has_twin) file.path(folder, "capitals") else folder
    dir.create(place, showWarnings = FALSE)
    saveRDS(value, file.path(place, paste0(name, ".rds")), compress = compress)
  }
}
