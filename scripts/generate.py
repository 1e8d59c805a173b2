"""Write spheres to files, from a checkout. Try `--help`.

blender --background --python scripts/generate.py -- icosphere --output ball.glb
python scripts/generate.py icosphere --output ball.glb
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from spheres_addon.cli.main import run

run()
