hindsight_library(geometry SOURCES convex_hull.cc shadow.cc shape.cc triangle.cc LINK hindsight_base)
