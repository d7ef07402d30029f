# Writes builtins/grDevices/colors.json: the X11 colour names, R's fixed palettes, ColorBrewer's
# schemes and the parameters of the HCL palettes. Run it with GNU R from the project's folder.
hex <- function(colors) substring(rgb(t(col2rgb(colors)), maxColorValue = 255), 2)
parameters <- function(table) {
  numbers <- as.data.frame(unclass(table), row.names = rownames(table))
  numbers <- numbers[setdiff(names(numbers), c("type", "fixup"))]
  lapply(split(numbers, rownames(numbers)), function(row) Filter(Negate(is.na), as.list(row)))
}
simple <- parameters(colorspace::hcl_palettes())
flexible <- parameters(colorspace::divergingx_palettes())
types <- c("qualitative", "sequential", "diverging", "divergingx")
info <- RColorBrewer::brewer.pal.info
tables <- list(
  credit = paste(
    "HCL palettes: the colorspace package (Zeileis et al. 2020, BSD 3-clause).",
    "Brewer schemes: Cynthia Brewer, colorbrewer.org (Apache 2.0)."
  ),
  names = as.list(setNames(hex(colors()), colors())),
  fixed = sapply(palette.pals(), function(name) {
    colors <- palette.colors(NULL, name, names = TRUE)
    list(colors = unname(colors), names = as.list(names(colors)))
  }, simplify = FALSE),
  hcl = sapply(types, function(type) {
    (if (type == "divergingx") flexible else simple)[hcl.pals(type)]
  }, simplify = FALSE),
  brewer = sapply(rownames(info), function(name) {
    sizes <- 3:info[name, "maxcolors"]
    schemes <- sapply(sizes, function(n) paste(hex(RColorBrewer::brewer.pal(n, name)), collapse = " "))
    list(category = as.character(info[name, "category"]), colorblind = info[name, "colorblind"], schemes = schemes)
  }, simplify = FALSE)
)
jsonlite::write_json(tables, "builtins/grDevices/colors.json", auto_unbox = TRUE, digits = NA)
