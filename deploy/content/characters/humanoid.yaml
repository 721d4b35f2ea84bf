# The file is Y up and faces +Z, as glTF does. The sample games are Z up and face +X.
axes: [z, x, y]
