"""Seeded weather has the real Earth's veils and belts."""

import numpy as np
import pytest

from spheres_addon.fields.air.weather import SCORE_RANGE, opacity_of, optical_depth, weather_map


def opacities(seed, cover, rows=256):
    return opacity_of(optical_depth((weather_map(seed, rows)[..., 0] / 127.5 - 1) * SCORE_RANGE, cover))


def latitudes(rows):
    return (np.arange(rows) + 0.5) / rows * 180 - 90


@pytest.mark.parametrize(("seed", "rows"), [(0, 1024), (1, 256), (12, 256)])
def test_most_cloud_is_thin_and_little_is_solid(seed, rows):
    found = opacities(seed, 0.45, rows)[abs(latitudes(rows)) < 60]
    cloud = found[found > 0.04]
    assert (cloud < 0.35).mean() >= 0.55
    assert 0.01 <= (cloud > 0.8).mean() <= 0.12


@pytest.mark.parametrize("cover", [0, 0.05, 0.3, 0.7, 1])
def test_the_cover_is_the_share_of_the_sky(cover):
    shares = (opacities(3, cover) > 0.04).mean(axis=1)
    assert np.average(shares, weights=np.cos(np.radians(latitudes(256)))) == pytest.approx(cover, abs=0.015)


def test_the_subtropics_are_drier_than_the_equator_and_the_storm_tracks():
    by_row, away = (
        np.mean([opacities(seed, 0.45).mean(axis=1) for seed in range(3)], axis=0),
        abs(latitudes(256)),
    )
    equator, subtropics, tracks = (by_row[abs(away - each) < 6].mean() for each in (0, 22, 52))
    assert min(equator, tracks) > 2 * subtropics


def test_the_map_has_no_seam_and_is_one_cloud_at_each_pole():
    scores = weather_map(4, 256)[..., 0].astype(float)
    assert abs(scores[:, 0] - scores[:, -1]).mean() < 1.3 * abs(np.diff(scores)).mean()
    assert scores[0].std() < 1
