"""Heightmap files and inline heightfields are the ground that their heights describe."""

import json
import math
import struct

from level_case import LevelCase, support
from level_shapes import along
from level_writers import obj

GRID = {"origin": [-10, 5, 20], "column_step": [2, 0, 0], "row_step": [0, 0, 3], "height_step": [0, 40, 0],
        "surface": "grass"}
TOP = 65535
# Heights from 0 to 1, with no symmetry, and with no cell flat.
HILLS = [[(5000 + 901 * column + 1303 * row + 707 * (column * row % 3)) / TOP for column in range(5)]
         for row in range(5)]
PLACES_IN_A_CELL = [(0.5, 0.2), (0.8, 0.5), (0.5, 0.8), (0.2, 0.5)]


def flat(rows):
    return [height for row in rows for height in row]


def r16(rows, order="<"):
    return struct.pack(f"{order}{len(flat(rows))}H", *(round(height * TOP) for height in flat(rows)))


def r32(rows, order="<"):
    return struct.pack(f"{order}{len(flat(rows))}f", *flat(rows))


def height_in_cell(rows, column, row, u, v, flip_diagonals):
    """NaN if the triangle there has a corner that is a hole."""
    (a, b), (c, d) = rows[row][column:column + 2], rows[row + 1][column:column + 2]
    if flip_diagonals:
        a, b, c, d, u = b, a, d, c, 1 - u
    return a + u * (b - a) + v * (d - b) if u > v else a + v * (c - a) + u * (d - c)


def point_at(grid, column, row, height):
    return tuple(grid["origin"][i] + column * grid["column_step"][i] + row * grid["row_step"][i]
                 + height * grid["height_step"][i] for i in range(3))


class TerrainCase(LevelCase):
    def island(self, data, file="island.r16", **fields):
        """With no `data`, the file is missing."""
        settings = {"heightmaps": [GRID | {"file": file} | fields]}
        return self.write("island.yaml", json.dumps(settings), beside={} if data is None else {file: data})

    def assert_ground(self, level, rows, grid=GRID, flip_diagonals=False):
        """Samples each cell on both sides of both diagonals, and the air just past each edge."""
        up = next(axis for axis in range(3) if grid["height_step"][axis])
        row_count, column_count = len(rows) - 1, len(rows[0]) - 1
        crossings = []
        gaps = [(-0.1, 0.5), (0.5, -0.1), (column_count + 0.1, 0.5), (0.5, row_count + 0.1)]
        for row, column, (u, v) in ((r, c, p) for r in range(row_count) for c in range(column_count)
                                    for p in PLACES_IN_A_CELL):
            height = height_in_cell(rows, column, row, u, v, flip_diagonals)
            if math.isnan(height):
                gaps.append((column + u, row + v))
            else:
                point = point_at(grid, column + u, row + v, height)
                crossings.append(along(up, point, point[up], point[up], grid["surface"]))
        self.assert_struck(level, crossings, [(point_at(grid, *gap, 2), point_at(grid, *gap, -2)) for gap in gaps])


class Heightmaps(TerrainCase):
    def test_sixteen_bits_with_each_diagonal(self):
        for file, flip in (("island.r16", False), ("maps/Island.RAW", True)):
            with self.subTest(file):
                self.assert_ground(self.island(r16(HILLS), file, flip_diagonals=flip), HILLS, flip_diagonals=flip)

    def test_the_whole_range_is_one_height_step(self):
        self.assert_bounds(self.island(r16([[0, 0], [1, 1]])), (-10, 5, 20), (-8, 45, 23))

    def test_floats_with_holes_and_each_diagonal(self):
        rows = [[height - 0.15 for height in row] for row in HILLS]
        rows[2][1] = rows[0][4] = math.nan
        for flip in (False, True):
            with self.subTest(flip_diagonals=flip):
                self.assert_ground(self.island(r32(rows), "island.r32", flip_diagonals=flip), rows, flip_diagonals=flip)

    def test_big_endian(self):
        self.assert_ground(self.island(r16(HILLS, ">"), big_endian=True), HILLS)
        self.assert_ground(self.island(r32(HILLS, ">"), "island.r32", big_endian=True), HILLS)

    def test_a_byte_order_that_looks_wrong_must_be_stated(self):
        self.assert_refused(self.island(r16(HILLS, ">")), "island.r16", "big_endian")
        self.summary(self.island(r16(HILLS, ">"), big_endian=False))

    def test_floats_in_the_wrong_byte_order_are_not_taken_for_flat_ground(self):
        whole_metres = [[round(100 * height) for height in row] for row in HILLS]
        self.assert_refused(self.island(r32(whole_metres, ">"), "island.r32"), "island.r32", "big_endian")

    def test_a_grid_that_is_not_square_needs_its_columns(self):
        self.assert_ground(self.island(r16(HILLS[:3]), columns=5, rows=3), HILLS[:3])
        self.assert_refused(self.island(r16(HILLS[:3])), "island.r16", "square", "columns")
        self.assert_refused(self.island(r16(HILLS[:3]), columns=4), "rows of 4")
        self.assert_refused(self.island(r16(HILLS[:3] * 2), columns=5, rows=3), "3 rows of 5", "depth")

    def test_beside_a_mesh_it_takes_neither_scale_nor_axes(self):
        settings = {"scale": 100, "axes": ["x", "-z", "y"], "heightmaps": [GRID | {"file": "ground.r16"}]}
        level = self.write("a.obj", obj([[(1, 2, 0), (2, 2, 0), (1, 2, 1)]]), settings, {"ground.r16": r16(HILLS)})
        self.assert_ground(level, HILLS)
        self.assert_struck(level, [along(2, (120, -20, 0), 200, 200, "wood")])

    def test_two_tiles_keep_their_own_surfaces(self):
        sand = GRID | {"origin": [100, 0, 0], "surface": "sand"}
        tiles = {"heightmaps": [GRID | {"file": "a.r16"}, sand | {"file": "b.r32"}]}
        level = self.write("island.yaml", json.dumps(tiles), beside={"a.r16": r16(HILLS), "b.r32": r32(HILLS[::-1])})
        self.assert_ground(level, HILLS)
        self.assert_ground(level, HILLS[::-1], sand)

    def test_refusals(self):
        cases = {"export it as raw": self.island(b"\x89PNG", "island.png"),
                 "0 bytes": self.island(b""),
                 "two": self.island(r16(HILLS[:1]), columns=5, rows=1),
                 "one plane": self.island(r16(HILLS), row_step=[4, 0, 0]),
                 "finite": self.island(r32([[0, 1], [math.inf, 0]]), "island.r32"),
                 "git lfs pull": self.island("version https://git-lfs.github.com/spec/v1\n"),
                 'no file "../island.r16"': self.island(r16(HILLS), "../island.r16"),
                 'no file "gone.r16"': self.island(None, "gone.r16"),
                 "nothing but holes": self.island(r32([[math.nan] * 2] * 2), "island.r32")}
        for phrase, level in cases.items():
            with self.subTest(phrase):
                self.assert_refused(level, phrase)

    def test_too_many_heights_are_refused(self):
        level = self.island(b"")
        with level.with_suffix(".r16").open("wb") as file:
            file.truncate(2 * 8194**2)
        self.assert_refused(level, "8193 x 8193")


class Heightfields(TerrainCase):
    def test_any_axis_may_be_up_and_the_grid_may_be_skewed(self):
        grid = GRID | {"column_step": [1, 2, 0], "row_step": [-3, 0.5, 0], "height_step": [0, 0, -25]}
        rows = [row[:] for row in HILLS[:4]]
        rows[1][3] = math.nan
        heights = ["NaN" if math.isnan(height) else height for height in flat(rows)]
        for flip in (False, True):
            with self.subTest(flip_diagonals=flip):
                level = {"heightfields": [grid | {"columns": 5, "heights": heights, "flip_diagonals": flip}]}
                self.assert_ground(level, rows, grid, flip)

    def test_a_shot_pays_for_the_width_of_a_ridge_whichever_way_the_rows_run(self):
        for row_step in (3, -3):
            with self.subTest(row_step=row_step):
                ridge = GRID | {"origin": [0, 0, 0], "row_step": [0, 0, row_step], "columns": 3,
                                "heights": [0, 1, 0] * 2}
                self.assert_solid({"heightfields": [ridge]}, [along(0, (0, 10, row_step / 3), 0.5, 3.5, "grass")])

    def test_rows_must_be_whole(self):
        self.assert_refused({"heightfields": [GRID | {"columns": 2, "heights": [0] * 5}]}, "heightfields[0]", "rows")


if __name__ == "__main__":
    support.main()
