hindsight_library(geometry SOURCES shape.cc triangle.cc LINK hindsight_base)
