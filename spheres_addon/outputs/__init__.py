"""What goes into files: formats, levels of detail, maps, tiles and struts."""
