hindsight_library(geometry SOURCES body.cc portable_math.cc shape.cc triangle.cc)
