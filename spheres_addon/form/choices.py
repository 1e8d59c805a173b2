"""These are the choices that settings offer. A number is never changed or given to another choice."""

from .declaration import Choice

LINEAR = Choice(0, "LINEAR", "Linear", "Divide the flat faces evenly, then project")
TRIANGLE_SPACINGS = (
    LINEAR,
    Choice(1, "GEODESIC", "Geodesic", "Space the points by arc"),
    Choice(2, "ROUNDEST", "Roundest", "Fitted for the least departure from the true sphere"),
)
SQUARE_SPACINGS = (
    LINEAR,
    Choice(1, "SPHERIFIED", "Spherified", "The classic closed formula from cube to sphere"),
    Choice(2, "EQUAL_ANGLE", "Equal Angle", "Space the grid lines by angle"),
    Choice(3, "EQUAL_AREA", "Equal Area", "Fitted so that all quads have one area"),
)
ORIENTATIONS = (
    Choice(0, "POLES", "Poles", "A corner of the icosahedron at each pole"),
    Choice(1, "AXES", "Axes", "The three golden rectangles in the coordinate planes"),
)
LAYOUTS = (
    Choice(0, "EQUIRECT", "Lat/Lon", "Longitude across and latitude up, as on world maps and 360° photos"),
    Choice(1, "MERCATOR", "Mercator", "The square map of web map tiles, which ends at 85.05°"),
    Choice(2, "NONE", "None", "No UVs"),
)
CUBE_LAYOUTS = (
    *LAYOUTS,
    Choice(3, "CUBE_STRIP", "Cube Strip", "A cube map with its six faces in a row"),
    Choice(4, "CUBE_CROSS", "Cube Cross", "A cube map as a 4 × 3 cross"),
    Choice(5, "CUBE_ATLAS", "Cube Atlas", "3 × 2 even grids with a margin, for baking"),
)
OCTAHEDRAL_LAYOUTS = (*LAYOUTS, Choice(6, "OCTAHEDRAL", "Octahedral", "One square, with north in the middle"))
TILE_LAYOUTS = (*LAYOUTS, Choice(7, "TILE", "Tile", "Each tile alone in the unit square"))
EVEN_LAYOUTS = (Choice(8, "EVEN", "Even", "A band and two caps, at one density"), LAYOUTS[2])
ORDERINGS = (
    Choice(0, "RING", "Ring", "Number the pixels along each parallel, from north to south"),
    Choice(1, "NESTED", "Nested", "Number them so that each four make one of the next coarser level"),
)
UV_FITS = (
    Choice(0, "WORLD", "World", "Keep the part's place on the whole map"),
    Choice(1, "RANGE", "Range", "Fill the image with the part"),
)
MATERIALS = (
    Choice(0, "AUTO", "Auto", "Data, Image or Terrain, the first that has its input; otherwise none"),
    Choice(1, "NONE", "None", "No material"),
    Choice(2, "FLAT", "Flat", "A plain lit colour"),
    Choice(3, "RIPPLE", "Ripple", "Rings that travel from the north pole and move the surface"),
    Choice(4, "IMAGE", "Image", "Images read through the UVs, or a test grid"),
    Choice(5, "CUBEMAP", "Cube Map", "Strips or crosses read by direction"),
    Choice(6, "TERRAIN", "Terrain", "Colour from height, slope and latitude"),
    Choice(7, "DATA", "Data", "Each face's value, through a colour map"),
    Choice(8, "GAS", "Gas Giant", "Seeded bands and storms"),
    Choice(9, "STAR", "Star", "A seeded sun, with granules, spots and a darker limb"),
    Choice(10, "STARFIELD", "Starfield", "Seeded stars and a galactic band, to be seen from inside"),
    Choice(11, "MAP", "Map", "As Auto, and else the plain colour, as a base for data"),
)
PLAIN_MATERIALS = tuple(each for each in MATERIALS if each.key in ("AUTO", "NONE", "FLAT", "IMAGE"))
SEAMS = (
    Choice(0, "WRAP", "Wrap", "Keep faces whole and let u pass 1, for repeating textures"),
    Choice(1, "CUT", "Cut", "Divide faces along the seam so that UVs stay in 0..1, for baking and painting"),
)
NORMALS = (
    Choice(0, "SMOOTH", "Smooth", "Blender's own, but exact ones where a split, cut or fan would show"),
    Choice(1, "EXACT", "Exact", "The true surface's, as custom normals"),
    Choice(2, "FLAT", "Flat", "One normal for each face"),
)
ALIGNMENTS = (
    Choice(0, "WORLD", "World", "Align the new object to the world"),
    Choice(1, "VIEW", "View", "Align the new object to the view"),
    Choice(2, "CURSOR", "3D Cursor", "Use the 3D cursor's orientation for the new object"),
)


PROJECTIONS = (
    Choice(1, "EQUIRECT", "Lat/Lon", "2:1, as world maps and 360° photos are"),
    Choice(2, "MERCATOR", "Mercator", "The square map of web map tiles"),
    Choice(3, "OCTAHEDRAL", "Octahedral", "One square, with north in the middle"),
    Choice(4, "CUBE_STRIP", "Cube Strip", "A cube map with its six faces in a row"),
    Choice(5, "CUBE_CROSS", "Cube Cross", "A cube map as a 4 × 3 cross"),
    Choice(6, "CUBE_TALL_CROSS", "Tall Cube Cross", "A cube map as a 3 × 4 cross"),
    Choice(7, "CUBE_FACES", "Cube Faces", "Six files, named with px, nx, py, ny, pz and nz"),
    Choice(8, "FISHEYE", "Fisheye", "A dome master, with the zenith in the middle"),
)
IMAGE_LAYOUTS = (
    Choice(0, "UV", "As the UVs", "The pictures are laid out as the mesh's UVs are"),
    *PROJECTIONS,
)
CONTENTS = (
    Choice(0, "COLOR", "Color", "8-bit colours are filtered in linear light"),
    Choice(1, "DATA", "Data", "Numbers are filtered as they are stored"),
    Choice(2, "NORMALS", "Normals", "A tangent-space normal map, which is turned with its projection"),
)
HEIGHT_CHANNELS = (
    Choice(0, "RED", "Red", "The first channel"),
    Choice(1, "BRIGHTNESS", "Brightness", "The grey of a colour picture"),
)
STEREO = (
    Choice(0, "MONO", "Mono", "One picture for both eyes"),
    Choice(1, "TOP_BOTTOM", "Top-Bottom", "The left eye's picture above the right's"),
    Choice(2, "SIDE_BY_SIDE", "Side by Side", "The left eye's picture left of the right's"),
)


TERRAINS = (
    Choice(0, "NONE", "None", "No seeded terrain"),
    Choice(1, "CONTINENTS", "Continents", "Ragged coasts, plains, ranges inland, and a level sea"),
    Choice(2, "MOUNTAINS", "Mountains", "Ridges everywhere"),
    Choice(3, "CRATERS", "Craters", "Bowls with rims, many small and few large"),
    Choice(4, "ROCK", "Rock", "A lumpy asteroid with facets, for a relief of about 0.3"),
    Choice(5, "PLATES", "Plates", "Drifting plates, with long ranges, island arcs, trenches and rifts"),
)
ORIGINS = (
    Choice(0, "CENTER", "Center", "The centre of the sphere"),
    Choice(1, "FOCUS", "Focus", "The ground under the last viewpoint, with +Z up and +Y north"),
)
COLLIDER_SHAPES = (
    Choice(0, "CONVEX", "Convex", "One convex mesh of at most 255 triangles"),
    Choice(1, "MESH", "Mesh", "For each chunk, a mesh that follows its ground"),
)
STAMPS = (
    Choice(0, "LAND", "Land", "An island or a continent, with a ragged coast"),
    Choice(1, "SEA", "Sea", "A sea or a bay, with a ragged coast"),
    Choice(2, "MOUNTAIN", "Mountain", "A peak with ridges"),
    Choice(3, "CRATER", "Crater", "A bowl with a rim"),
    Choice(4, "PAD", "Pad", "Level ground, as high as its centre was"),
)
AIR_MODELS = (
    Choice(0, "GLOW", "Glow", "A quick glow at the limb, which is seen only from outside"),
    Choice(1, "SCATTER", "Scatter", "Real scattering of the sun's light, from deep space to the ground"),
)
PALETTES = (
    Choice(0, "AUTO", "Auto", "Moon for craters and rock, and else Earth"),
    Choice(1, "EARTH", "Earth", "Blue sea, forests, deserts and snow"),
    Choice(2, "DESERT", "Desert", "Sand, rust and dry basins"),
    Choice(3, "ICE", "Ice", "Frozen seas and glaciers"),
    Choice(4, "MOON", "Moon", "Grey dust, with dark plains"),
    Choice(5, "LAVA", "Lava", "Basalt in a glowing sea"),
    Choice(6, "CLIMATE", "Climate", "Forests, grass, deserts and ice, where warmth and rain put them"),
)


IMAGE_FORMATS = (
    Choice(0, "PNG", "PNG", "Loses nothing"),
    Choice(1, "JPEG", "JPEG", "Small, and read everywhere. A picture with alpha stays a PNG"),
    Choice(2, "WEBP", "WebP", "The smallest, with alpha. For glTF in a browser"),
)

ENGINES = (
    Choice(0, "ANY", "Any", "Plain names, and each level as an object"),
    Choice(1, "UNITY", "Unity", "Levels in groups, named _LOD0 and on"),
    Choice(
        2, "UNREAL", "Unreal", "Levels in an FBX LodGroup, a UCX_ collider, and normal maps with green down"
    ),
    Choice(3, "GODOT", "Godot", "A collider named -convcolonly"),
)


SCALES = (
    Choice(0, "LINEAR", "Linear", "Equal steps of value are equal steps of colour"),
    Choice(1, "LOG", "Logarithmic", "Equal ratios are equal steps of colour"),
    Choice(2, "QUANTILE", "Quantile", "Each colour is used equally often"),
    Choice(3, "CENTERED", "Centered", "Linear, and even about a middle value"),
)
REDUCTIONS = (
    Choice(0, "MEAN", "Mean", "The mean; of a grid, by area"),
    Choice(1, "SUM", "Sum", "The sum"),
    Choice(2, "COUNT", "Count", "How many there are"),
    Choice(3, "MAX", "Maximum", "The largest"),
    Choice(
        4,
        "MODE",
        "Most Common",
        "The value that covers the most area or rows, for classes such as land cover",
    ),
    Choice(5, "AVERAGE", "Average", "The mean, also of the rows that a joined table has for one key"),
)
LINE_PATHS = (
    Choice(0, "AUTO", "Auto", "Straight for polygons and for edges along a parallel, and else great circles"),
    Choice(1, "GREAT_CIRCLE", "Great Circle", "The shortest way over the globe"),
    Choice(2, "STRAIGHT", "Straight", "Straight in longitude and latitude, as on a flat map"),
)
COLORMAPS = (
    Choice(0, "VIRIDIS", "Viridis", "Purple through green to yellow"),
    Choice(1, "MAGMA", "Magma", "Black through red to cream"),
    Choice(2, "CIVIDIS", "Cividis", "Blue to yellow, alike for colour-blind readers"),
    Choice(3, "COOLWARM", "Cool-Warm", "Blue to red, for values on both sides of a middle"),
    Choice(4, "GREY", "Grey", "Black to white"),
    Choice(5, "BLUES", "Blues", "ColorBrewer's Blues, from pale to dark"),
    Choice(6, "GREENS", "Greens", "ColorBrewer's Greens, from pale to dark"),
    Choice(7, "ORANGES", "Oranges", "ColorBrewer's Oranges, from pale to dark"),
    Choice(8, "PURPLES", "Purples", "ColorBrewer's Purples, from pale to dark"),
    Choice(9, "REDS", "Reds", "ColorBrewer's Reds, from pale to dark"),
    Choice(10, "BUPU", "Blue-Purple", "ColorBrewer's BuPu, from pale to dark"),
    Choice(11, "RDPU", "Red-Purple", "ColorBrewer's RdPu, from pale to dark"),
    Choice(12, "YLGN", "Yellow-Green", "ColorBrewer's YlGn, from pale to dark"),
    Choice(13, "YLGNBU", "Yellow-Green-Blue", "ColorBrewer's YlGnBu, from pale to dark"),
    Choice(14, "YLORBR", "Yellow-Orange-Brown", "ColorBrewer's YlOrBr, from pale to dark"),
    Choice(15, "YLORRD", "Yellow-Orange-Red", "ColorBrewer's YlOrRd, from pale to dark"),
    Choice(16, "BRBG", "Brown-Teal", "ColorBrewer's BrBG, pale in the middle"),
    Choice(17, "PIYG", "Pink-Green", "ColorBrewer's PiYG, pale in the middle"),
    Choice(18, "PUOR", "Orange-Purple", "ColorBrewer's PuOr, pale in the middle"),
    Choice(19, "RDBU", "Red-Blue", "ColorBrewer's RdBu, pale in the middle"),
    Choice(20, "RDYLBU", "Red-Yellow-Blue", "ColorBrewer's RdYlBu, pale in the middle"),
    Choice(21, "RDYLGN", "Red-Yellow-Green", "ColorBrewer's RdYlGn, pale in the middle"),
    Choice(22, "SPECTRAL", "Spectral", "ColorBrewer's Spectral, pale in the middle"),
)
TIME_STEPS = (
    Choice(0, "AUTO", "Auto", "Each date is a step. Events with their own times are gathered"),
    Choice(1, "HOUR", "Hour", "Gather the rows of each hour"),
    Choice(2, "DAY", "Day", "Gather the rows of each day"),
    Choice(3, "MONTH", "Month", "Gather the rows of each month"),
    Choice(4, "YEAR", "Year", "Gather the rows of each year"),
)
NUMBER_FORMATS = (
    Choice(0, "AUTO", "Auto", "As the file has them"),
    Choice(1, "PERCENT", "Percent", "0.25 is written as 25%"),
    Choice(2, "DATE", "Date", "Unix times are written as dates"),
    Choice(3, "NUMBER", "Number", "Plain numbers"),
)
BORDERS = (
    Choice(0, "AUTO", "Auto", "The countries that come with Spheres have borders"),
    Choice(1, "ON", "On", "Each region has a border"),
    Choice(2, "OFF", "Off", "No borders"),
)
LEGEND_PLACES = (
    Choice(0, "AUTO", "Auto", "At the bottom left, or in the corner that a globe stands towards"),
    Choice(1, "BOTTOM_LEFT", "Bottom Left", "The title is at the top left"),
    Choice(2, "BOTTOM", "Bottom", "The title is at the top"),
    Choice(3, "BOTTOM_RIGHT", "Bottom Right", "The title is at the top right"),
    Choice(4, "TOP_LEFT", "Top Left", "Under the title"),
    Choice(5, "TOP_RIGHT", "Top Right", "Under the title"),
)


BASE_FITS = (
    Choice(0, "CUT", "Cut", "Divide the faces along the plane"),
    Choice(1, "SNAP", "Snap", "Keep whole faces, and bring the nearest ring of vertices on to the plane"),
    Choice(
        2,
        "LEVEL",
        "Level",
        "Move an icosphere's vertices symmetrically, for a level base with the fewest lengths",
    ),
)
WALLS = (
    Choice(0, "SMOOTH", "Smooth", "A plain sphere, so that relief makes the wall thick and thin"),
    Choice(1, "EVEN", "Even", "It follows the relief, as thick square to the surface everywhere"),
)

DECIMAL_MARKS = (
    Choice(0, "AUTO", "Auto", "As the file's numbers show"),
    Choice(1, "POINT", "Point", "1,234.5"),
    Choice(2, "COMMA", "Comma", "1.234,5"),
)

DATE_ORDERS = (
    Choice(0, "AUTO", "Auto", "As the file's dates show"),
    Choice(1, "DAY_FIRST", "Day First", "1/2/2020 is in February"),
    Choice(2, "MONTH_FIRST", "Month First", "1/2/2020 is in January"),
)
LANDFORMS = (
    Choice(0, "ROUGH", "Rough", "Ridges and gullies that are alike at every scale"),
    Choice(1, "VALLEYS", "Valleys", "Land that drains: branching valleys, cliffs and streams"),
    Choice(2, "CRATERS", "Craters", "Craters of every size down to a metre, in smooth dust"),
    Choice(3, "DUNES", "Dunes", "Fields of dunes between rocky ground"),
)
SCATTERED = (
    Choice(0, "ROCKS", "Rocks", "Stones and boulders, most of all on scree and round fresh craters"),
    Choice(1, "TREES", "Trees", "Conifers and broad-leaved trees, where the climate suits them"),
    Choice(2, "COLLECTION", "Collection", "The objects of one of your collections, on gentle ground"),
    Choice(3, "GRASS", "Grass", "Tufts, wherever the ground is green"),
)
PATTERNS = (
    Choice(0, "NONE", "None", "No pattern"),
    Choice(1, "FOOTBALL", "Football", "Puffed pentagons and hexagons with equal edges"),
    Choice(2, "GOLF", "Golf Ball", "362 even dimples"),
    Choice(3, "TENNIS", "Tennis Ball", "Two flaps of felt"),
    Choice(4, "BASEBALL", "Baseball", "Two flaps of leather, with 108 stitches"),
    Choice(5, "BASKETBALL", "Basketball", "Eight pebbled panels"),
    Choice(6, "MIRROR", "Mirror Ball", "Rows of equal, flat mirrors"),
)
