hindsight_library(geometry SOURCES body.cc shape.cc triangle.cc LINK hindsight_base)
