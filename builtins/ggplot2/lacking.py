"""The parts of ggplot2 that minir lacks."""

from __future__ import annotations

from minir.runtime import Context, builtin
from minir.values import NO_DOTS, LazyDots, unsupported


@builtin(
    "geom_hex",
    "stat_bin_hex",
    "stat_binhex",
    "geom_sf",
    "geom_map",
    "geom_quantile",
    "stat_quantile",
    "geom_spoke",
    "geom_contour_filled",
    "geom_density_2d_filled",
    "geom_density2d_filled",
    "stat_summary_bin",
    "stat_summary_2d",
    "stat_summary_hex",
    "annotation_custom",
    "annotation_logticks",
    "annotation_raster",
    "coord_map",
    "coord_sf",
    "coord_radial",
    "map_data",
    "borders",
    "ggproto",
    "ggplotGrob",
    "stage",
    "label_bquote",
    "guide_bins",
    "guide_coloursteps",
    "guide_colorsteps",
    "scale_x_binned",
    "scale_y_binned",
    "scale_x_time",
    "scale_y_time",
    "scale_colour_steps",
    "scale_color_steps",
    "scale_fill_steps",
    "scale_colour_binned",
    "scale_color_binned",
    "scale_fill_binned",
    "scale_colour_viridis_b",
    "scale_color_viridis_b",
    "scale_fill_viridis_b",
    "scale_fill_fermenter",
)
def lacking(ctx: Context, dots: LazyDots = NO_DOTS) -> None:
    """A part of ggplot2 that minir lacks: it says so."""
    raise unsupported(f"`{ctx.generic}()`")
