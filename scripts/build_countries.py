#!/usr/bin/env python3
"""Writes the countries that come with Spheres.

    python3 scripts/build_countries.py WORLD_ATLAS_FOLDER ISO_3166_1_JSON

The shapes are Natural Earth's, which are in the public domain, from the npm package `world-atlas`: those
at 1:110 million, and from 1:50 million the small countries that the first lacks. The codes are ISO 3166's,
as the package `iso-codes` lists them in `iso_3166-1.json`.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np

OUTPUT = Path(__file__).resolve().parents[1] / "spheres_addon" / "data" / "countries.topojson"
GRID = 100  # steps in a degree
MOST_ISLANDS, MOST_POINTS = 6, 12  # of a small country, and of each of its islands

# These have no code in ISO 3166. Each has the codes that statisticians use in its place.
UNCODED = {
    "Kosovo": {"name": "Kosovo", "alpha_2": "XK", "alpha_3": "XKX", "numeric": "983"},
    "N. Cyprus": {"name": "Northern Cyprus", "alpha_3": "CYN"},
    "Somaliland": {"name": "Somaliland", "alpha_3": "SOL"},
}
WITHIN = {"CYN": "CYP", "SOL": "SOM"}  # A table that lacks the first counts it with the second.
# The first is the name on a label. The others are those of the World Bank, the UN, Eurostat and the press.
NAMES = {
    "ALA": "Åland|ALD",
    "AND": "Andorra|ADO",
    "ARE": "United Arab Emirates|UAE",
    "ATF": "French Southern Lands|French Southern and Antarctic Lands",
    "BIH": "Bosnia and Herzegovina|Bosnia",
    "BOL": "Bolivia",
    "BRN": "Brunei",
    "CHN": "China|Mainland China",
    "CIV": "Côte d'Ivoire|Ivory Coast|Cote d Ivoire",
    "COD": "DR Congo|Democratic Republic of the Congo|Congo (Kinshasa)|Congo (DRC)|DR of the Congo|"
    "DRC|D. R. Congo|Zaire|ZAR|ZR",
    "COG": "Congo|Congo (Brazzaville)",
    "CPV": "Cabo Verde|Cape Verde",
    "CYN": "Northern Cyprus|North Cyprus|OWID_CYN",
    "EGY": "Egypt|Egypt, Arab Rep.",
    "ESH": "Western Sahara|SAH",
    "FLK": "Falkland Islands|Falklands",
    "FRO": "Faroe Islands",
    "FSM": "Micronesia|Micronesia, Fed. Sts.|Micronesia (Fed. States of)",
    "GBR": "United Kingdom|UK|Great Britain|Britain",
    "GRC": "Greece|EL",
    "HKG": "Hong Kong|Hong Kong SAR|Hong Kong SAR, China|Hong Kong, China",
    "IMN": "Isle of Man|IMY",
    "KOR": "South Korea|Korea|Korea, Rep.|Korea (ROK)",
    "LAO": "Laos|Lao PDR|Lao|Lao People's Dem. Rep.",
    "MAC": "Macao|Macau|Macao SAR|Macao SAR, China|Macao, China",
    "MAF": "Saint Martin",
    "MKD": "North Macedonia|Macedonia, FYR|TFYR Macedonia|The former Yugoslav Republic of Macedonia",
    "MMR": "Myanmar|Burma",
    "NRU": "Nauru|Naoero",
    "PRI": "Puerto Rico|Puerto Rico (US)",
    "PRK": "North Korea|Korea, Dem. Rep.|DPR Korea|DPRK|Korea (DPRK)",
    "PSE": "Palestine|West Bank and Gaza|Palestinian Territories|Occupied Palestinian Territory|PSX|WBG",
    "ROU": "Romania|ROM",
    "RUS": "Russia",
    "SDN": "Sudan|736",
    "SHN": "Saint Helena",
    "SOM": "Somalia|Somalia, Fed. Rep.",
    "SSD": "South Sudan|SDS",
    "SWZ": "Eswatini|Swaziland",
    "SXM": "Sint Maarten",
    "TLS": "Timor-Leste|East Timor|Timor|TMP|TP",
    "TUR": "Türkiye",
    "TWN": "Taiwan|Taiwan, China|Chinese Taipei",
    "TZA": "Tanzania",
    "USA": "United States",
    "VAT": "Vatican City|Holy See",
    "VEN": "Venezuela|Venezuela, RB",
    "VGB": "British Virgin Islands",
    "VIR": "US Virgin Islands",
    "XKX": "Kosovo|KOS|KSV|XKO|XXK|UNK|KV|412|OWID_KOS|Republic of Kosovo",
    "YEM": "Yemen|Yemen, Rep.",
}


def polygons_in(topology: dict[str, Any]) -> list[tuple[dict[str, Any], list[list[np.ndarray]]]]:
    """Return each country with the rings of its polygons, in degrees."""
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]

    def ring(indices: list[int]) -> np.ndarray:
        pieces = [arcs[each] if each >= 0 else arcs[~each][::-1] for each in indices]
        return np.concatenate([pieces[0][:1], *(each[1:] for each in pieces)])

    return [
        (
            each,
            [
                list(map(ring, rings))
                for rings in (each["arcs"] if "Multi" in each["type"] else [each["arcs"]])
            ],
        )
        for each in topology["objects"]["countries"]["geometries"]
    ]


def thinned(polygons: list[list[np.ndarray]]) -> list[list[np.ndarray]]:
    largest = sorted((rings[0] for rings in polygons), key=lambda ring: -np.ptp(ring, axis=0).prod())
    return [
        [np.vstack([ring[: -1 : len(ring) // MOST_POINTS + 1], ring[0]])] for ring in largest[:MOST_ISLANDS]
    ]


def main(atlas: str, codes: str) -> None:
    coarse, fine = (
        polygons_in(json.loads(Path(atlas, f"countries-{each}m.json").read_bytes())) for each in (110, 50)
    )
    entries = [*json.loads(Path(codes).read_bytes())["3166-1"], *UNCODED.values()]
    by_number = {each.get("numeric"): each for each in entries}
    known = {each.get("id") for each, _ in coarse}
    names = {}
    for entry in entries:
        own = [
            entry.get(key, "")
            for key in ("common_name", "name", "official_name", "alpha_2", "alpha_3", "numeric")
        ]
        names[entry["alpha_3"]] = list(filter(None, [*NAMES.get(entry["alpha_3"], "").split("|"), *own]))
    arcs, geometries = [], []
    for country, polygons in [
        *coarse,
        *((each, thinned(rings)) for each, rings in fine if each.get("id") not in known),
    ]:
        entry = UNCODED.get(country["properties"]["name"]) or by_number[country["id"]]
        names[entry["alpha_3"]].append(country["properties"]["name"])
        indices = []
        for rings in polygons:
            indices.append([[len(arcs) + each] for each in range(len(rings))])
            arcs += [np.diff(np.round(ring * GRID).astype(int), axis=0, prepend=0).tolist() for ring in rings]
        properties = {
            "name": names[entry["alpha_3"]][0],
            "iso_a2": entry.get("alpha_2", ""),
            "iso_a3": entry["alpha_3"],
        }
        geometries.append({"type": "MultiPolygon", "arcs": indices, "properties": properties})
    document = {
        "type": "Topology",
        "credit": "Made with Natural Earth, which is in the public domain",
        "names": [list(dict.fromkeys(each)) for each in names.values()],
        "within": WITHIN,
        "objects": {"countries": {"type": "GeometryCollection", "geometries": geometries}},
        "transform": {"scale": [1 / GRID, 1 / GRID], "translate": [0, 0]},
        "arcs": arcs,
    }
    OUTPUT.write_text(
        json.dumps(document, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
