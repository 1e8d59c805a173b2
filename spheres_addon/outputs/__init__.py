"""These modules work out what goes into files: formats, levels of detail, maps, tiles and struts."""
