"""Points, lines and polygons are read from any format as GeoJSON's geometries."""
