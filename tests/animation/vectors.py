"""Vectors and quaternions (x, y, z, w), as plain lists."""

import math


def add(a, b):
    return [x + y for x, y in zip(a, b, strict=True)]


def scaled(a, factor):
    return [x * factor for x in a]


def subtract(a, b):
    return add(a, scaled(b, -1))


def unit(a):
    return scaled(a, 1 / math.hypot(*a))


def cross(a, b):
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def about(axis, degrees):
    half = math.radians(degrees) / 2
    return [*scaled(unit(axis), math.sin(half)), math.cos(half)]


def product(a, b):
    vector = add(add(scaled(b[:3], a[3]), scaled(a[:3], b[3])), cross(a, b))
    return [*vector, a[3] * b[3] - math.fsum(x * y for x, y in zip(a[:3], b[:3], strict=True))]


def rotate(rotation, point):
    inverse = [*scaled(rotation[:3], -1), rotation[3]]
    return product(product(rotation, [*point, 0]), inverse)[:3]
